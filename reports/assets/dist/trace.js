var byId=id=>document.getElementById(id);var dataOf=id=>JSON.parse(document.getElementById(id)?.textContent??"null");function make(tag,...children){
const[name,className]=tag.split(".");const element=document.createElement(name);if(className)element.className=className;
for(const child of children.flat())if(child)element.append(child);return element}var section=(title,body)=>body.some(Boolean)?
[make("h3",title),...body]:[];var time=ms=>ms<1e3?`${ms} ms`:`${(ms/1e3).toFixed(2)} s`;function bar(kind,start,length,whole){
const element=make("div.bar");element.classList.add(kind);Object.assign(element.style,{marginLeft:`${100*start/(whole||1)}\
%`,width:`${100*length/(whole||1)}%`});return element}var numberOf=(step,at)=>step.number??`${at+1}`;function placeOfEnding({failure,steps}){const number=failure?.inner_step??`${failure?.step}`;const failed=steps.findLastIndex(
(step,at)=>numberOf(step,at)===number&&step.status==="failed");return failed<0?steps.length-1:failed}var COMPARISON=/^(equals |.* with (?=\[))(.*)$/s;function finding({source:source2,held,expected,found}){if(held)return make(
"p",make("span.passed","held "),make("code",`${source2} ${expected}`));const[,verb="",wanted=expected]=COMPARISON.exec(expected)??
[];let[head,tail]=[0,0];while(verb&&head<wanted.length&&wanted[head]===found[head])head+=1;while(verb&&head+tail<Math.min(
wanted.length,found.length)&&wanted.at(-1-tail)===found.at(-1-tail))tail+=1;const marked=(tag,text)=>[text.slice(0,head),
make(tag,text.slice(head,text.length-tail)),text.slice(text.length-tail)];const listed=verb?found:found.replaceAll("\n",
"\n         ");const lines=make("pre","expected ",marked("del",wanted),"\nfound    ",marked("ins",listed));return make("\
div",make("p",make("span.failed","broken "),make("code",`${source2} ${verb}`)),lines)}function rebuild(trace2,{frame,moment}){const ofFrame=trace2.page.documents.filter(history2=>history2.frame===frame);const history=ofFrame.
find(({snapshots})=>snapshots.some(snapshot2=>snapshot2.moment===moment));if(!history)return void 0;const ofDocument=ofFrame.
filter(other=>other.document===history.document);const upToNow=ofDocument.flatMap(({snapshots})=>snapshots).filter(snapshot2=>snapshot2.
moment<=moment);const start=upToNow.findLastIndex(snapshot2=>typeof snapshot2.html==="string");if(start<0)return void 0;
const page=Document.parseHTMLUnsafe(upToNow[start].html??"");for(const{changes}of upToNow.slice(start)){for(const change of changes)
apply(page,change)}const snapshot=upToNow[upToNow.length-1];const states=[];for(const state of snapshot.states){const element=follow(
page,state.path??[],true);if(element)states.push({element,state})}return{page,snapshot,history,states}}function follow(page,path,mustAddUp){
let element;for(const{tag,nth,of}of path){const alike=(element?element.shadowRoot:page)?.querySelectorAll(CSS.escape(tag));
element=alike?.[nth];if(!element||mustAddUp&&alike?.length!==of)return void 0}return element}function apply(page,{path,html,
shadow_html,attributes}){const element=follow(page,path??[],false);if(!element)return;if(typeof html==="string")element.
setHTMLUnsafe(html);if(typeof shadow_html==="string"){unlessRefused(()=>(element.shadowRoot??element.attachShadow({mode:"\
open"})).setHTMLUnsafe(shadow_html))}if(attributes){for(const name of element.getAttributeNames())element.removeAttribute(
name);for(const{name,value}of attributes)unlessRefused(()=>element.setAttribute(name,value))}}function unlessRefused(change){
try{change()}catch(error){console.debug(error)}}function rootsOf(page){const roots=[page];for(const root of roots){for(const element of root.
querySelectorAll("*"))if(element.shadowRoot)roots.push(element.shadowRoot)}return roots}var HOVERED="data-traced-hover";var FOCUSED="data-traced-focus";var REMOVED="script,noscript,base,meta,link,object,embed\
,source,track";var ADDRESSES=["src","srcset","srcdoc","poster","background","action","formaction","ping"];var MAX_IMPORT_DEPTH=5;
var IMPORT_OR_URL=/@import\s*(?:url\(\s*)?["']?([^"')\s;]+)["']?\s*\)?|url\(\s*(?:"([^"]*)"|'([^']*)'|([^)\s"']*))\s*\)/g;
var PSEUDO_CLASSES=/(?<![\\:]):(hover|focus-within|focus-visible|focus|defined)(?![\w-])/g;var STAND_INS={hover:`[${HOVERED}\
]`,focus:`[${FOCUSED}]`,"focus-visible":`[${FOCUSED}]:is(input,textarea)`,"focus-within":`:is([${FOCUSED}],:has([${FOCUSED}\
]))`,defined:":is(*)"};var OWN_STYLES=`
  *, ::before, ::after {
    animation-duration: 0s !important; animation-delay: 0s !important; animation-iteration-count: 1 !important;
    transition: none !important; scroll-behavior: auto !important;
  }
  canvas { background: repeating-linear-gradient(45deg, #8882 0 8px, transparent 8px 16px); }`;function takeOffline(trace2,{
page,snapshot:{base},history}){const styleWith=(css,from=base)=>Object.assign(page.createElement("style"),{textContent:offlineCss(
trace2,css,from)});for(const[at,style]of page.querySelectorAll("style:empty").entries()){style.textContent=history.inserted_styles[at]??
""}for(const root of rootsOf(page)){for(const style of root.querySelectorAll("style"))style.textContent=offlineCss(trace2,
style.textContent,base);for(const link of root.querySelectorAll("link[rel~=stylesheet i]:not([rel~=alternate i],[disable\
d])")){const url=resolve(trace2,link.getAttribute("href")??"",base);const style=styleWith(assetAt(trace2,url)??"",url);style.
media=link.getAttribute("media")??"";link.replaceWith(style)}for(const element of root.querySelectorAll("*"))disarm(trace2,
element,base);for(const element of root.querySelectorAll(REMOVED))element.remove();const tag=root instanceof ShadowRoot?
root.host.localName:"";const adopted=history.adopted_styles.find(styles=>styles.tag===tag);const end=root instanceof ShadowRoot?
root:page.documentElement;end.append(styleWith(adopted?.css??""),styleWith(OWN_STYLES))}}function disarm(trace2,element,base){
const picture=element.matches("img,input[type=image i]")?pictureOf(trace2,element,base):void 0;for(const name of element.
getAttributeNames()){if(name.startsWith("on")||name==="autofocus"||ADDRESSES.includes(name))element.removeAttribute(name)}
if(picture)element.setAttribute("src",picture);const style=element.getAttribute("style");if(style?.includes("url("))element.
setAttribute("style",offlineCss(trace2,style,base))}function pictureOf(trace2,image,base){const src=image.getAttribute("\
src")??"";if(src.startsWith("data:"))return src;const sources=image.parentElement?.localName==="picture"?[...image.parentElement.
children]:[image];const choices=sources.flatMap(source2=>source2.getAttribute("srcset")?.split(/,\s+/)??[]);const addresses=[
...choices.map(choice2=>choice2.trim().split(/\s/)[0]),src];return addresses.map(address=>assetAt(trace2,resolve(trace2,
address,base))).find(Boolean)}var resolve=(trace2,address,base)=>Object.hasOwn(trace2.assets,address)?address:URL.parse(
address,base)?.href;function assetAt(trace2,url){const id=url&&trace2.assets[url.split("#")[0]];return id?dataOf(id):void 0}
function offlineCss(trace2,css,base,depth=0){const withStandIns=css.replace(PSEUDO_CLASSES,(_,name)=>STAND_INS[name]);return withStandIns.
replace(IMPORT_OR_URL,(whole,imported,inDoubleQuotes,inSingleQuotes,bare)=>{const address=imported??inDoubleQuotes??inSingleQuotes??
bare;if(address.startsWith("data:")||address.startsWith("#"))return whole;const url=resolve(trace2,address,base);const asset=assetAt(
trace2,url)??"";if(!imported)return`url("${asset.startsWith("data:")?asset:"data:,"}")`;const rules=url&&depth<MAX_IMPORT_DEPTH?
offlineCss(trace2,asset,url,depth+1):"";return`@import url("data:text/css;charset=utf-8,${encodeURIComponent(rules)}")`})}var MAX_FRAME_DEPTH=8;var IMPORT_TIMEOUT_MS=1e3;async function showIn(frame,trace2,moment,depth=0){const rebuilt=rebuild(
trace2,moment);if(!rebuilt||depth>MAX_FRAME_DEPTH)return void 0;takeOffline(trace2,rebuilt);const page=await emptyPageIn(
frame,rebuilt.page.compatMode==="BackCompat");if(!page)return void 0;const importing=[...rebuilt.page.querySelectorAll("\
style")].filter(style=>style.textContent.includes("@import"));const imports=importing.map(style=>new Promise(resolve2=>style.
addEventListener("load",resolve2)));page.documentElement.replaceWith(page.adoptNode(rebuilt.page.documentElement));await Promise.
race([Promise.all(imports),new Promise(resolve2=>setTimeout(resolve2,IMPORT_TIMEOUT_MS))]);const shown={url:rebuilt.snapshot.
url,roots:rootsOf(page),marks:[]};for(const{element,state}of rebuilt.states){unlessRefused(()=>restore(element,state));const isTarget=state.
is_target||state.near_miss&&!trace2.case.failure?.candidates.length;if(!moment.has_target)continue;if(isTarget)shown.marks.
push({element,label:"target",kind:"target"});else if(state.near_miss)shown.marks.push({element,label:`${state.near_miss}`,
kind:"near-miss"})}for(const{element,state}of rebuilt.states){if(!state.frame||element.localName!=="iframe")continue;const inner={
...moment,frame:state.frame};const inside=await showIn(element,trace2,inner,depth+1);shown.roots.push(...inside?.roots??
[]);shown.marks.push(...inside?.marks??[])}await Promise.allSettled([page.fonts.ready,...Array.from(page.images,decoded)]);
for(const{element,state}of rebuilt.states){if(state.scroll)element.scrollTo(state.scroll[0],state.scroll[1])}return shown}
function decoded(image){image.loading="eager";return image.decode()}async function emptyPageIn(frame,inQuirksMode){frame.
setAttribute("sandbox","allow-same-origin");frame.removeAttribute("loading");await new Promise(resolve2=>{frame.addEventListener(
"load",resolve2,{once:true});frame.srcdoc=""});const page=frame.contentDocument;page?.open();page?.write(inQuirksMode?"<\
html>":"<!doctype html><html>");page?.close();return page}function restore(element,{value,checked,selected,is_focused,is_hovered,
is_on_top}){const field=element;if(typeof value==="string"&&field.type==="file"){const chosen=new DataTransfer;for(const name of value.
split("\n"))chosen.items.add(new File([],name));field.files=chosen.files}else if(typeof value==="string"){field.value=value}
if(typeof checked==="boolean")field.checked=checked;if(selected){for(const option of element.options){option.selected=selected.
includes(option.index)}}if(is_focused)element.setAttribute(FOCUSED,"");if(is_hovered)for(const up of upFrom(element))up.
setAttribute(HOVERED,"");if(is_on_top&&element.localName==="dialog"&&element.hasAttribute("open")){element.removeAttribute(
"open");element.showModal()}else if(is_on_top){field.showPopover()}}function upFrom(element){const parent=element.parentElement??
element.parentNode?.host;return parent?[element,...upFrom(parent)]:[element]}var UP_TO_PATH=/^(\w+:\/\/)?[^/]*/;var MAX_ELEMENT_TEXT=600;var TELLING_STYLES=["display","visibility","opacity","pointe\
r-events","position","z-index"];function stepAt({page},ms){return Math.max(0,page.steps.findLastIndex(step=>step.started_ms<=
ms))}var hasFailed=({status,failure})=>(status??0)>=400||failure!==null&&failure!=="canceled";var source=({file,line,text})=>make(
"pre",make("span.quiet",`${file}:${line}
`),text.trim());function stepPanel(trace2,at,onReveal){const{failure,steps}=trace2.case;const step=steps[at];if(!step)return[
make("p.quiet","No step ran.")];const ownFailure=failure&&placeOfEnding(trace2.case)===at?failure:void 0;const place=ownFailure?.
place??trace2.places[at];const nearMisses=(ownFailure?.candidates??[]).map(({role,name,target},number)=>{const label=`${number+
1}`;const button=Object.assign(make("button.number",label),{type:"button",onclick:()=>onReveal(label)});return make("p",
button,make("code",target??`${role} "${name}"`))});const requests=trace2.page.requests.filter(it=>hasFailed(it)&&stepAt(
trace2,it.started_ms)===at);const messages=trace2.page.messages.filter(it=>stepAt(trace2,it.at_ms)===at);const isAgents=step.
action==="agent";const output=isAgents?trace2.agent_output:step.output;const left=[...section("Written at",[place&&source(
place)]),...section("Notes",[step.round&&make("p",step.round),step.dismissed&&make("p.error",`dismissed ${step.dismissed.
join(", ")}`),step.drift&&make("p.error",`drift: ${step.drift}`),step.recovered&&make("p.error",`recovered on ${step.recovered}`),
step.retried&&make("p.error","done a second time, because the page undid it")]),...section("Output",[output&&make("pre",
output)])];const right=[...isAgents?differenceOf(trace2.case):[],...section("The page said",[ownFailure&&Boolean(trace2.
said?.length)&&make("pre",trace2.said?.join("\n"))]),...section(ownFailure?.cause==="target-ambiguous"?"These all fit":"\
Near misses",nearMisses),...section("Failed requests",requests.map(it=>make("p.failed",make("code",`${outcomeOf(it)} ${it.
method} ${it.url}`)))),...section("Console",messages.map(messageText))];return[make("div.columns",make("div",left),right.
length>0&&make("div",right))]}var differenceOf=({difference})=>section("What changed on the machine",[difference?make("p\
re",difference.join("\n")):make("p.quiet","Nothing that its checks read.")]);var outcomeOf=({status,failure})=>failure??
`${status??"no answer"}`;var messageText=({text,is_dialog})=>is_dialog?make("pre",`dialog: ${text}`):make("pre.failed",text);
var table=(names,rows)=>make("table.log",make("tr",names.map(name=>make("th",name))),rows);var rowOfStep=(step,current,cells)=>make(
step===current?"tr.current":"tr",make("td",`${step+1}`),cells);function requestsPanel(trace2,at){const{requests}=trace2.
page;if(requests.length===0)return[make("p.quiet","The page made no request.")];const whole=Math.max(...requests.map(request=>request.
ended_ms??request.started_ms));const appOrigin=UP_TO_PATH.exec(requests[0].url)?.[0];const rows=requests.map(request=>{const{
method,url,kind,body,started_ms,ended_ms}=request;const state=hasFailed(request)?"failed":request.status===null?"error":
"ok";const address=url.startsWith(`${appOrigin}/`)?url.slice(appOrigin?.length):url;return rowOfStep(stepAt(trace2,started_ms),
at,[make(`td.${state}`,outcomeOf(request)),make("td",method),Object.assign(make("td.wide",make("code",address),body&&make(
"pre",body.join("\n"))),{title:url}),make("td.quiet",kind),make("td",ended_ms!==null&&time(ended_ms-started_ms)),make("t\
d.waterfall",bar(state,started_ms,(ended_ms??whole)-started_ms,whole))])});return[table(["Step","Status","Method","Addre\
ss","Kind","Time",""],rows)]}function consolePanel(trace2,at){const rows=trace2.page.messages.map(message=>rowOfStep(stepAt(
trace2,message.at_ms),at,[make("td",time(message.at_ms)),make("td.wide",messageText(message))]));return[rows.length>0?table(
["Step","At","Message"],rows):make("p.quiet","No errors, and no dialogs.")]}function truthPanel({case:{checks},truth_before}){
if(checks.length===0)return[make("p.quiet","No ground truth was read.")];const reading=(check,stateIfHeld,stateIfNot)=>{
if(!check)return make("td.quiet","not known");const state=check.held?make(`span.${stateIfHeld}`,"held"):make(`span.${stateIfNot}`,
"did not hold");return make("td",state,check.found&&make("pre",check.found))};const rows=checks.map((check,at)=>make("tr",
make("td",make("code",make("b",check.source),` ${check.expected}`)),reading(truth_before[at],"error","quiet"),reading(check,
"passed","failed")));const readings=table(["Check","Before the replay","After it"],rows);readings.classList.add("reading\
s");return[readings,...section("Differences",checks.filter(check=>!check.held&&COMPARISON.test(check.expected)).map(finding))]}
function elementPanel(element){const style=element?.ownerDocument.defaultView?.getComputedStyle(element);if(!element||!style)
return[make("p.quiet","Click an element of the snapshot.")];const way=upFrom(element).reverse().map(({localName,id})=>id?
`${localName}#${id}`:localName);const names=element.getAttributeNames().filter(name=>name!==HOVERED&&name!==FOCUSED);const attributes=names.
map(name=>` ${name}="${shortened(element.getAttribute(name)??"")}"`);const isField=element.matches("input,textarea,selec\
t");const text=isField?element.value:element.textContent.replace(/\s+/g," ").trim();const{width,height}=element.getBoundingClientRect();
const styles=TELLING_STYLES.map(name=>`${name}: ${style.getPropertyValue(name)}`);const left=[...section("Element",[make(
"pre",make("span.quiet",`${way.join(" \u203A ")}
`),`<${element.localName}${attributes.join("")}>`)]),...section(isField?"Value":"Text",[text&&make("pre",shortened(text))])];
const right=section("Layout",[make("pre",[`${Math.round(width)} \xD7 ${Math.round(height)}`,...styles].join("\n"))]);return[
make("div.columns",make("div",left),make("div",right))]}var shortened=text=>text.length>MAX_ELEMENT_TEXT?`${text.slice(0,
MAX_ELEMENT_TEXT)}\u2026`:text;function casePanel({case:each,page}){const inputs=Object.entries(each.inputs).map(([name,
value])=>`${name} = ${JSON.stringify(value)}`);const size=page.steps.length>0?`, at ${page.viewport.join(" \xD7 ")}`:"";
const about=`Expected ${each.expected}, on ${each.computer}${size}. It took ${time(each.duration_ms)}.`;const left=section(
"Inputs",[inputs.length>0&&make("pre",inputs.join("\n"))]);const right=[...section("About",[make("p",about)]),...section(
"Run it again",[each.evidence?.rerun&&make("pre",each.evidence.rerun)]),...section("Go through it step by step",[each.evidence?.
debug&&make("pre",each.evidence.debug)])];return[make("div.columns",left.length>0&&make("div",left),make("div",right))]}var LEAST_SIZE=4;var LABEL_HEIGHT=22;var Stage=class{element=make("div.stage");#screen=make("div.screen");#boxes=make("d\
iv.boxes");#marks=[];#pointedAt;#trace;#onInspect;constructor(trace2,onInspect){this.#trace=trace2;this.#onInspect=onInspect;
const[width,height]=trace2.page.viewport;Object.assign(this.#screen.style,{width:`${width}px`,height:`${height}px`});new ResizeObserver(
()=>{const scale=Math.min(1,this.element.clientWidth/width,this.element.clientHeight/height);this.element.style.setProperty(
"--scale",`${scale}`);this.#screen.style.left=`${(this.element.clientWidth-width*scale)/2}px`}).observe(this.element)}showNote(text){
this.#screen.replaceChildren();this.element.replaceChildren(make("p.quiet",text))}showPicture(png){const alt="The page a\
t the end, with the near misses outlined";this.#screen.replaceChildren(Object.assign(make("img"),{src:`data:image/png;ba\
se64,${png}`,alt}));this.element.replaceChildren(this.#screen)}async showSnapshot(moment){const frame=Object.assign(document.
createElement("iframe"),{title:"A snapshot of the page",tabIndex:-1});this.#marks=[];this.#point(void 0);this.#screen.replaceChildren(
frame,this.#boxes);this.element.replaceChildren(this.#screen);const shown=await showIn(frame,this.#trace,moment);if(!frame.
isConnected||!shown)return void 0;for(const root of shown.roots)this.#listenTo(root);this.#marks=shown.marks.map(mark=>({
...mark,element:surfaceOf(mark.element)}));this.reveal(this.#marks[0]?.label);return shown.url}reveal(label){const mark=this.#marks.
find(each=>each.label===label);mark?.element.scrollIntoView({block:"nearest",inline:"nearest"});this.#drawBoxes()}#listenTo(root){
const innermost=event=>event.composedPath()[0];root.addEventListener("scroll",()=>this.#drawBoxes(),true);root.addEventListener(
"pointermove",event=>this.#point(innermost(event)),true);root.addEventListener("pointerout",()=>this.#point(void 0),true);
root.addEventListener("pointerup",event=>this.#onInspect(innermost(event)),true);for(const type of["click","auxclick","b\
eforeinput"]){root.addEventListener(type,event=>event.preventDefault(),true)}}#point(element){this.#pointedAt=element;this.#drawBoxes()}#drawBoxes(){
const boxes=this.#marks.map(({element,label,kind})=>boxAround(element,kind,label));if(this.#pointedAt)boxes.push(boxAround(
this.#pointedAt,"pointed-at",""));this.#boxes.replaceChildren(...boxes)}};function surfaceOf(element){const{width,height}=element.
getBoundingClientRect();const label=element.labels?.[0];return label&&(width<LEAST_SIZE||height<LEAST_SIZE)?label:element}
function boxAround(element,kind,label){let{left,top}=element.getBoundingClientRect();const{width,height}=element.getBoundingClientRect();
let frame=element.ownerDocument.defaultView?.frameElement;while(frame&&frame.ownerDocument!==document){const outer=frame.
getBoundingClientRect();left+=outer.left+frame.clientLeft;top+=outer.top+frame.clientTop;frame=frame.ownerDocument.defaultView?.
frameElement}const box=make(`div.${kind}`,label&&make(top<LABEL_HEIGHT?"span.below":"span",label));Object.assign(box.style,
{left:`${left}px`,top:`${top}px`,width:`${width}px`,height:`${height}px`});box.hidden=width===0&&height===0;return box}function showTrace(place,trace2,onClose){const viewer=new Viewer(trace2);const close=onClose&&Object.assign(make("button",
"Back to the report"),{type:"button",onclick:onClose});const{verdict,id}=trace2.case;const title=make("h1",make(`span.${verdict}`,
verdict),` ${id}`);place.append(make("header",title,close,reason(trace2)),viewer.steps,viewer.page,viewer.details);viewer.
start()}function reason({headline,case:{failure,message,checks,verdict}}){const broken=checks.find(check=>!check.held);const lines=[
failure?.message,message,broken&&`${broken.source}: expected that it ${broken.expected}; found ${broken.found}`].filter(
line=>line&&line!==headline);const kind=verdict==="passed"?"quiet":verdict;return(headline||lines.length>0)&&make("p.rea\
son",make(`b.${kind}`,headline),headline&&"  ",lines.join("\n"))}var choice=(isChosen,choose,...content)=>Object.assign(
make("button",content),{type:"button",ariaPressed:`${isChosen}`,onclick:choose});var Viewer=class{steps=make("nav.steps");page=make(
"section.page");details=make("section.details");#views=make("div.tabs");#address=make("code.address");#tabs=make("div.ta\
bs");#panel=make("div.panel");#trace;#stage;#at=0;#view="Before";#chosenPanel="Step";#inspected;constructor(trace2){this.#trace=
trace2;this.#stage=new Stage(trace2,element=>{this.#inspected=element;this.#showPanel("Element")});this.steps.ariaLabel=
"Steps";this.steps.append(...trace2.case.steps.map((step,at)=>this.#stepButton(step,at)));this.steps.addEventListener("k\
eydown",event=>this.#onKey(event));this.page.append(make("div.toolbar",this.#views,this.#address),this.#stage.element);this.
page.hidden=trace2.page.steps.length===0;this.details.append(this.#tabs,this.#panel)}start(){const{failure,truth,agent}=this.#trace.
case;if(!failure&&!agent&&(truth==="broken"||truth==="vacuous"))this.#chosenPanel="Truth";this.#view="After";this.#showStep(
placeOfEnding(this.#trace.case))}#stepButton(step,at){const{case:each,page}=this.#trace;const failedRequests=page.requests.
filter(it=>hasFailed(it)&&stepAt(this.#trace,it.started_ms)===at);const errors=page.messages.filter(it=>!it.is_dialog&&stepAt(
this.#trace,it.at_ms)===at);const notes=[step.status!=="ok"&&make(`span.${step.status}`,step.status),each.failure?.step===
null&&at===each.steps.length-1&&make("span.failed",`then ${each.failure.cause}`),step.round&&make("span.quiet",step.round),
step.dismissed&&make("span.error","dismissed"),step.drift&&make("span.error","drift"),failedRequests.length>0&&make("spa\
n.failed",counted(failedRequests.length,"failed request")),errors.length>0&&make("span.failed",counted(errors.length,"co\
nsole error"))].filter(Boolean);const longest=Math.max(...each.steps.map(other=>other.duration_ms));const choose=()=>{this.#view=
step.status==="failed"||!page.steps[at]?.before?"After":"Before";this.#showStep(at)};return choice(false,choose,make(`sp\
an.${step.status}`,numberOf(step,at)),make("span.what",make("b",step.action),` ${step.subject??""}`,notes.length>0&&make(
"span.notes",notes)),make("span.quiet",time(step.duration_ms),bar(step.status,0,step.duration_ms,longest)))}#onKey(event){
if(event.key==="ArrowUp")this.#showStep(this.#at-1);else if(event.key==="ArrowDown")this.#showStep(this.#at+1);else if(event.
key==="ArrowLeft")this.#showView("Before");else if(event.key==="ArrowRight")this.#showView("After");else return;event.preventDefault()}#showStep(at){
const buttons=[...this.steps.querySelectorAll("button")];this.#at=Math.max(0,Math.min(at,buttons.length-1));for(const[place,
button]of buttons.entries())button.ariaPressed=`${place===this.#at}`;this.#showView(this.#view==="Screenshot"?"After":this.#view);
this.#showPanel(this.#chosenPanel==="Element"?"Step":this.#chosenPanel)}async#showView(view){const{page,screenshot}=this.#trace;
this.#view=view;const views=screenshot&&this.#at===page.steps.length-1?["Before","After","Screenshot"]:["Before","After"];
this.#views.replaceChildren(...views.map(each=>choice(each===view,()=>this.#showView(each),each)));this.#address.textContent=
"";this.#inspected=void 0;const moment=view==="Before"?page.steps[this.#at]?.before:page.steps[this.#at]?.after;if(view===
"Screenshot"&&screenshot){this.#stage.showPicture(screenshot)}else if(moment){const url=await this.#stage.showSnapshot(moment);
if(url===void 0)return;this.#address.textContent=url}else{this.#stage.showNote("There is no snapshot: no page was open, \
or it was still loading.")}this.steps.querySelectorAll("button")[this.#at]?.focus()}#showPanel(chosen){const trace2=this.#trace;
const{requests,messages}=trace2.page;const{checks}=trace2.case;const count=(all,bad,word)=>all.length>0&&make("span",` ${all.
length}`,bad.length>0&&make("span.failed",` (${bad.length} ${word})`));const broken=checks.filter(check=>!check.held);const panels=[
["Step",false,()=>stepPanel(trace2,this.#at,label=>this.#revealNearMiss(label))],["Requests",count(requests,requests.filter(
hasFailed),"failed"),()=>requestsPanel(trace2,this.#at)],["Console",count(messages,[],""),()=>consolePanel(trace2,this.#at)],
["Truth",count(checks,broken,"broken"),()=>truthPanel(trace2)],["Element",false,()=>elementPanel(this.#inspected)],["Cas\
e",false,()=>casePanel(trace2)]];this.#chosenPanel=chosen;const hadFocus=this.#tabs.contains(document.activeElement);this.#tabs.
replaceChildren();for(const[name,badge,content]of panels){const tab=this.#tabs.appendChild(choice(name===chosen,()=>this.#showPanel(
name),name,badge));if(name!==chosen)continue;if(hadFocus)tab.focus();this.#panel.replaceChildren(make("div",content()))}
this.#panel.querySelector(".current")?.scrollIntoView({block:"nearest"})}async#revealNearMiss(label){if(this.#view!=="Af\
ter")await this.#showView("After");this.#stage.reveal(label)}};var counted=(count,thing)=>`${count} ${thing}${count===1?
"":"s"}`;var trace=dataOf("trace");document.title=`${trace.case.id} \xB7 teachreplay trace`;showTrace(byId("viewer"),trace);
