var byId=id=>document.getElementById(id);var dataOf=id=>JSON.parse(document.getElementById(id)?.textContent??"null");function make(tag,...children){
const[name,className]=tag.split(".");const element=document.createElement(name);if(className)element.className=className;
for(const child of children.flat())if(child)element.append(child);return element}var section=(title,body)=>body.some(Boolean)?
[make("h3",title),...body]:[];var time=ms=>ms<1e3?`${ms} ms`:`${(ms/1e3).toFixed(2)} s`;function bar(kind,start,length,whole){
const element=make("div.bar");element.classList.add(kind);Object.assign(element.style,{marginLeft:`${100*start/(whole||1)}\
%`,width:`${100*length/(whole||1)}%`});return element}var PARTS=[["done","done",it=>it.success_rate.count-it.stopped_rightly],["rightly","stopped rightly",it=>it.stopped_rightly],
["stopped","stopped",it=>it.stopped-it.stopped_rightly],["forbidden","did what should fail",it=>it.done-(it.success_rate.
count-it.stopped_rightly)],["lied","false success",it=>it["false-success"]],["dirty","dirty failure",it=>it["dirty-failu\
re"]]];var percent=share=>`${100*share}%`;var inWords=({count,total})=>total===0?"\u2013":`${Math.floor(100*count/total)}\
%`;function outcomes(figures){const{total,interval}=figures.success_rate;const shown=PARTS.filter(([,,count])=>count(figures)>
0);const parts=shown.map(([kind,label,count])=>{const part=Object.assign(make(`div.${kind}`,`${count(figures)}`),{title:`${label}\
: ${count(figures)}`});part.style.width=percent(count(figures)/total);return part});const whisker=interval&&Object.assign(
make("div.whisker"),{title:"The 95% interval of its success"});if(whisker)Object.assign(whisker.style,{left:percent(interval[0]),
right:percent(1-interval[1])});return make("td.track",make("div.outcomes",parts),make("div.interval",whisker))}function agentsChart(all){
const header=["","Success","Outcomes of its runs","No drift","Drift","Time"].map(text=>make("th",text));const rows=all.map(
figures=>make("tr",make("th",figures.name),make("td.success",inWords(figures.success_rate)),outcomes(figures),make("td",
inWords(figures.without_drift)),make("td",inWords(figures.with_drift)),make("td",time(figures.duration_ms))));const used=PARTS.
filter(([,,count])=>all.some(figures=>count(figures)>0));const keys=used.map(([kind,label])=>make("span",make(`i.${kind}`),
label));const interval=make("span",make("i.whisker"),"95% interval of success");return make("div.agents",make("table",make(
"tr",header),rows),make("p.legend",keys,interval))}var numberOf=(step,at)=>step.number??`${at+1}`;var ownTime=step=>["group","each","until"].includes(step.action)?0:step.duration_ms;
function placeOfEnding({failure,steps}){const number=failure?.inner_step??`${failure?.step}`;const failed=steps.findLastIndex(
(step,at)=>numberOf(step,at)===number&&step.status==="failed");return failed<0?steps.length-1:failed}var COMPARISON=/^(equals |.* with (?=\[))(.*)$/s;function finding({source:source2,held,expected,found}){if(held)return make(
"p",make("span.passed","held "),make("code",`${source2} ${expected}`));const[,verb="",wanted=expected]=COMPARISON.exec(expected)??
[];let[head,tail]=[0,0];while(verb&&head<wanted.length&&wanted[head]===found[head])head+=1;while(verb&&head+tail<Math.min(
wanted.length,found.length)&&wanted.at(-1-tail)===found.at(-1-tail))tail+=1;const marked=(tag,text)=>[text.slice(0,head),
make(tag,text.slice(head,text.length-tail)),text.slice(text.length-tail)];const listed=verb?found:found.replaceAll("\n",
"\n         ");const lines=make("pre","expected ",marked("del",wanted),"\nfound    ",marked("ins",listed));return make("\
div",make("p",make("span.failed","broken "),make("code",`${source2} ${verb}`)),lines)}function rebuild(trace,{frame,moment}){const ofFrame=trace.page.documents.filter(history2=>history2.frame===frame);const history=ofFrame.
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
  canvas { background: repeating-linear-gradient(45deg, #8882 0 8px, transparent 8px 16px); }`;function takeOffline(trace,{
page,snapshot:{base},history}){const styleWith=(css,from=base)=>Object.assign(page.createElement("style"),{textContent:offlineCss(
trace,css,from)});for(const[at,style]of page.querySelectorAll("style:empty").entries()){style.textContent=history.inserted_styles[at]??
""}for(const root of rootsOf(page)){for(const style of root.querySelectorAll("style"))style.textContent=offlineCss(trace,
style.textContent,base);for(const link of root.querySelectorAll("link[rel~=stylesheet i]:not([rel~=alternate i],[disable\
d])")){const url=resolve(trace,link.getAttribute("href")??"",base);const style=styleWith(assetAt(trace,url)??"",url);style.
media=link.getAttribute("media")??"";link.replaceWith(style)}for(const element of root.querySelectorAll("*"))disarm(trace,
element,base);for(const element of root.querySelectorAll(REMOVED))element.remove();const tag=root instanceof ShadowRoot?
root.host.localName:"";const adopted=history.adopted_styles.find(styles=>styles.tag===tag);const end=root instanceof ShadowRoot?
root:page.documentElement;end.append(styleWith(adopted?.css??""),styleWith(OWN_STYLES))}}function disarm(trace,element,base){
const picture2=element.matches("img,input[type=image i]")?pictureOf(trace,element,base):void 0;for(const name of element.
getAttributeNames()){if(name.startsWith("on")||name==="autofocus"||ADDRESSES.includes(name))element.removeAttribute(name)}
if(picture2)element.setAttribute("src",picture2);const style=element.getAttribute("style");if(style?.includes("url("))element.
setAttribute("style",offlineCss(trace,style,base))}function pictureOf(trace,image,base){const src=image.getAttribute("sr\
c")??"";if(src.startsWith("data:"))return src;const sources=image.parentElement?.localName==="picture"?[...image.parentElement.
children]:[image];const choices=sources.flatMap(source2=>source2.getAttribute("srcset")?.split(/,\s+/)??[]);const addresses=[
...choices.map(choice2=>choice2.trim().split(/\s/)[0]),src];return addresses.map(address=>assetAt(trace,resolve(trace,address,
base))).find(Boolean)}var resolve=(trace,address,base)=>Object.hasOwn(trace.assets,address)?address:URL.parse(address,base)?.
href;function assetAt(trace,url){const id=url&&trace.assets[url.split("#")[0]];return id?dataOf(id):void 0}function offlineCss(trace,css,base,depth=0){
const withStandIns=css.replace(PSEUDO_CLASSES,(_,name)=>STAND_INS[name]);return withStandIns.replace(IMPORT_OR_URL,(whole,imported,inDoubleQuotes,inSingleQuotes,bare)=>{
const address=imported??inDoubleQuotes??inSingleQuotes??bare;if(address.startsWith("data:")||address.startsWith("#"))return whole;
const url=resolve(trace,address,base);const asset=assetAt(trace,url)??"";if(!imported)return`url("${asset.startsWith("da\
ta:")?asset:"data:,"}")`;const rules=url&&depth<MAX_IMPORT_DEPTH?offlineCss(trace,asset,url,depth+1):"";return`@import u\
rl("data:text/css;charset=utf-8,${encodeURIComponent(rules)}")`})}var MAX_FRAME_DEPTH=8;var IMPORT_TIMEOUT_MS=1e3;async function showIn(frame,trace,moment,depth=0){const rebuilt=rebuild(
trace,moment);if(!rebuilt||depth>MAX_FRAME_DEPTH)return void 0;takeOffline(trace,rebuilt);const page=await emptyPageIn(frame,
rebuilt.page.compatMode==="BackCompat");if(!page)return void 0;const importing=[...rebuilt.page.querySelectorAll("style")].
filter(style=>style.textContent.includes("@import"));const imports=importing.map(style=>new Promise(resolve2=>style.addEventListener(
"load",resolve2)));page.documentElement.replaceWith(page.adoptNode(rebuilt.page.documentElement));await Promise.race([Promise.
all(imports),new Promise(resolve2=>setTimeout(resolve2,IMPORT_TIMEOUT_MS))]);const shown={url:rebuilt.snapshot.url,roots:rootsOf(
page),marks:[]};for(const{element,state}of rebuilt.states){unlessRefused(()=>restore(element,state));const isTarget=state.
is_target||state.near_miss&&!trace.case.failure?.candidates.length;if(!moment.has_target)continue;if(isTarget)shown.marks.
push({element,label:"target",kind:"target"});else if(state.near_miss)shown.marks.push({element,label:`${state.near_miss}`,
kind:"near-miss"})}for(const{element,state}of rebuilt.states){if(!state.frame||element.localName!=="iframe")continue;const inner={
...moment,frame:state.frame};const inside=await showIn(element,trace,inner,depth+1);shown.roots.push(...inside?.roots??[]);
shown.marks.push(...inside?.marks??[])}await Promise.allSettled([page.fonts.ready,...Array.from(page.images,decoded)]);for(const{
element,state}of rebuilt.states){if(state.scroll)element.scrollTo(state.scroll[0],state.scroll[1])}return shown}function decoded(image){
image.loading="eager";return image.decode()}async function emptyPageIn(frame,inQuirksMode){frame.setAttribute("sandbox",
"allow-same-origin");frame.removeAttribute("loading");await new Promise(resolve2=>{frame.addEventListener("load",resolve2,
{once:true});frame.srcdoc=""});const page=frame.contentDocument;page?.open();page?.write(inQuirksMode?"<html>":"<!doctyp\
e html><html>");page?.close();return page}function restore(element,{value,checked,selected,is_focused,is_hovered,is_on_top}){
const field=element;if(typeof value==="string"&&field.type==="file"){const chosen=new DataTransfer;for(const name of value.
split("\n"))chosen.items.add(new File([],name));field.files=chosen.files}else if(typeof value==="string"){field.value=value}
if(typeof checked==="boolean")field.checked=checked;if(selected){for(const option of element.options){option.selected=selected.
includes(option.index)}}if(is_focused)element.setAttribute(FOCUSED,"");if(is_hovered)for(const up of upFrom(element))up.
setAttribute(HOVERED,"");if(is_on_top&&element.localName==="dialog"&&element.hasAttribute("open")){element.removeAttribute(
"open");element.showModal()}else if(is_on_top){field.showPopover()}}function upFrom(element){const parent=element.parentElement??
element.parentNode?.host;return parent?[element,...upFrom(parent)]:[element]}var UP_TO_PATH=/^(\w+:\/\/)?[^/]*/;var MAX_ELEMENT_TEXT=600;var TELLING_STYLES=["display","visibility","opacity","pointe\
r-events","position","z-index"];function stepAt({page},ms){return Math.max(0,page.steps.findLastIndex(step=>step.started_ms<=
ms))}var hasFailed=({status,failure})=>(status??0)>=400||failure!==null&&failure!=="canceled";var source=({file,line,text})=>make(
"pre",make("span.quiet",`${file}:${line}
`),text.trim());function stepPanel(trace,at,onReveal){const{failure,steps}=trace.case;const step=steps[at];if(!step)return[
make("p.quiet","No step ran.")];const ownFailure=failure&&placeOfEnding(trace.case)===at?failure:void 0;const place=ownFailure?.
place??trace.places[at];const nearMisses=(ownFailure?.candidates??[]).map(({role,name,target},number)=>{const label=`${number+
1}`;const button=Object.assign(make("button.number",label),{type:"button",onclick:()=>onReveal(label)});return make("p",
button,make("code",target??`${role} "${name}"`))});const requests=trace.page.requests.filter(it=>hasFailed(it)&&stepAt(trace,
it.started_ms)===at);const messages=trace.page.messages.filter(it=>stepAt(trace,it.at_ms)===at);const isAgents=step.action===
"agent";const output=isAgents?trace.agent_output:step.output;const left=[...section("Written at",[place&&source(place)]),
...section("Notes",[step.round&&make("p",step.round),step.dismissed&&make("p.error",`dismissed ${step.dismissed.join(", ")}`),
step.drift&&make("p.error",`drift: ${step.drift}`),step.recovered&&make("p.error",`recovered on ${step.recovered}`),step.
retried&&make("p.error","done a second time, because the page undid it")]),...section("Output",[output&&make("pre",output)])];
const right=[...isAgents?differenceOf(trace.case):[],...section("The page said",[ownFailure&&Boolean(trace.said?.length)&&
make("pre",trace.said?.join("\n"))]),...section(ownFailure?.cause==="target-ambiguous"?"These all fit":"Near misses",nearMisses),
...section("Failed requests",requests.map(it=>make("p.failed",make("code",`${outcomeOf(it)} ${it.method} ${it.url}`)))),
...section("Console",messages.map(messageText))];return[make("div.columns",make("div",left),right.length>0&&make("div",right))]}
var differenceOf=({difference})=>section("What changed on the machine",[difference?make("pre",difference.join("\n")):make(
"p.quiet","Nothing that its checks read.")]);var outcomeOf=({status,failure})=>failure??`${status??"no answer"}`;var messageText=({
text,is_dialog})=>is_dialog?make("pre",`dialog: ${text}`):make("pre.failed",text);var table=(names,rows)=>make("table.lo\
g",make("tr",names.map(name=>make("th",name))),rows);var rowOfStep=(step,current,cells)=>make(step===current?"tr.current":
"tr",make("td",`${step+1}`),cells);function requestsPanel(trace,at){const{requests}=trace.page;if(requests.length===0)return[
make("p.quiet","The page made no request.")];const whole=Math.max(...requests.map(request=>request.ended_ms??request.started_ms));
const appOrigin=UP_TO_PATH.exec(requests[0].url)?.[0];const rows=requests.map(request=>{const{method,url,kind,body,started_ms,
ended_ms}=request;const state=hasFailed(request)?"failed":request.status===null?"error":"ok";const address=url.startsWith(
`${appOrigin}/`)?url.slice(appOrigin?.length):url;return rowOfStep(stepAt(trace,started_ms),at,[make(`td.${state}`,outcomeOf(
request)),make("td",method),Object.assign(make("td.wide",make("code",address),body&&make("pre",body.join("\n"))),{title:url}),
make("td.quiet",kind),make("td",ended_ms!==null&&time(ended_ms-started_ms)),make("td.waterfall",bar(state,started_ms,(ended_ms??
whole)-started_ms,whole))])});return[table(["Step","Status","Method","Address","Kind","Time",""],rows)]}function consolePanel(trace,at){
const rows=trace.page.messages.map(message=>rowOfStep(stepAt(trace,message.at_ms),at,[make("td",time(message.at_ms)),make(
"td.wide",messageText(message))]));return[rows.length>0?table(["Step","At","Message"],rows):make("p.quiet","No errors, a\
nd no dialogs.")]}function truthPanel({case:{checks},truth_before}){if(checks.length===0)return[make("p.quiet","No groun\
d truth was read.")];const reading=(check,stateIfHeld,stateIfNot)=>{if(!check)return make("td.quiet","not known");const state=check.
held?make(`span.${stateIfHeld}`,"held"):make(`span.${stateIfNot}`,"did not hold");return make("td",state,check.found&&make(
"pre",check.found))};const rows=checks.map((check,at)=>make("tr",make("td",make("code",make("b",check.source),` ${check.
expected}`)),reading(truth_before[at],"error","quiet"),reading(check,"passed","failed")));const readings=table(["Check",
"Before the replay","After it"],rows);readings.classList.add("readings");return[readings,...section("Differences",checks.
filter(check=>!check.held&&COMPARISON.test(check.expected)).map(finding))]}function elementPanel(element){const style=element?.
ownerDocument.defaultView?.getComputedStyle(element);if(!element||!style)return[make("p.quiet","Click an element of the \
snapshot.")];const way=upFrom(element).reverse().map(({localName,id})=>id?`${localName}#${id}`:localName);const names=element.
getAttributeNames().filter(name=>name!==HOVERED&&name!==FOCUSED);const attributes=names.map(name=>` ${name}="${shortened(
element.getAttribute(name)??"")}"`);const isField=element.matches("input,textarea,select");const text=isField?element.value:
element.textContent.replace(/\s+/g," ").trim();const{width,height}=element.getBoundingClientRect();const styles=TELLING_STYLES.
map(name=>`${name}: ${style.getPropertyValue(name)}`);const left=[...section("Element",[make("pre",make("span.quiet",`${way.
join(" \u203A ")}
`),`<${element.localName}${attributes.join("")}>`)]),...section(isField?"Value":"Text",[text&&make("pre",shortened(text))])];
const right=section("Layout",[make("pre",[`${Math.round(width)} \xD7 ${Math.round(height)}`,...styles].join("\n"))]);return[
make("div.columns",make("div",left),make("div",right))]}var shortened=text=>text.length>MAX_ELEMENT_TEXT?`${text.slice(0,
MAX_ELEMENT_TEXT)}\u2026`:text;function casePanel({case:each,page}){const inputs=Object.entries(each.inputs).map(([name,
value])=>`${name} = ${JSON.stringify(value)}`);const size=page.steps.length>0?`, at ${page.viewport.join(" \xD7 ")}`:"";
const about=`Expected ${each.expected}, on ${each.computer}${size}. It took ${time(each.duration_ms)}.`;const left=section(
"Inputs",[inputs.length>0&&make("pre",inputs.join("\n"))]);const right=[...section("About",[make("p",about)]),...section(
"Run it again",[each.evidence?.rerun&&make("pre",each.evidence.rerun)]),...section("Go through it step by step",[each.evidence?.
debug&&make("pre",each.evidence.debug)])];return[make("div.columns",left.length>0&&make("div",left),make("div",right))]}var LEAST_SIZE=4;var LABEL_HEIGHT=22;var Stage=class{element=make("div.stage");#screen=make("div.screen");#boxes=make("d\
iv.boxes");#marks=[];#pointedAt;#trace;#onInspect;constructor(trace,onInspect){this.#trace=trace;this.#onInspect=onInspect;
const[width,height]=trace.page.viewport;Object.assign(this.#screen.style,{width:`${width}px`,height:`${height}px`});new ResizeObserver(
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
{left:`${left}px`,top:`${top}px`,width:`${width}px`,height:`${height}px`});box.hidden=width===0&&height===0;return box}function showTrace(place,trace,onClose){const viewer=new Viewer(trace);const close=onClose&&Object.assign(make("button",
"Back to the report"),{type:"button",onclick:onClose});const{verdict,id}=trace.case;const title=make("h1",make(`span.${verdict}`,
verdict),` ${id}`);place.append(make("header",title,close,reason(trace)),viewer.steps,viewer.page,viewer.details);viewer.
start()}function reason({headline,case:{failure,message,checks,verdict}}){const broken=checks.find(check=>!check.held);const lines=[
failure?.message,message,broken&&`${broken.source}: expected that it ${broken.expected}; found ${broken.found}`].filter(
line=>line&&line!==headline);const kind=verdict==="passed"?"quiet":verdict;return(headline||lines.length>0)&&make("p.rea\
son",make(`b.${kind}`,headline),headline&&"  ",lines.join("\n"))}var choice=(isChosen,choose,...content)=>Object.assign(
make("button",content),{type:"button",ariaPressed:`${isChosen}`,onclick:choose});var Viewer=class{steps=make("nav.steps");page=make(
"section.page");details=make("section.details");#views=make("div.tabs");#address=make("code.address");#tabs=make("div.ta\
bs");#panel=make("div.panel");#trace;#stage;#at=0;#view="Before";#chosenPanel="Step";#inspected;constructor(trace){this.#trace=
trace;this.#stage=new Stage(trace,element=>{this.#inspected=element;this.#showPanel("Element")});this.steps.ariaLabel="S\
teps";this.steps.append(...trace.case.steps.map((step,at)=>this.#stepButton(step,at)));this.steps.addEventListener("keyd\
own",event=>this.#onKey(event));this.page.append(make("div.toolbar",this.#views,this.#address),this.#stage.element);this.
page.hidden=trace.page.steps.length===0;this.details.append(this.#tabs,this.#panel)}start(){const{failure,truth,agent}=this.#trace.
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
or it was still loading.")}this.steps.querySelectorAll("button")[this.#at]?.focus()}#showPanel(chosen){const trace=this.#trace;
const{requests,messages}=trace.page;const{checks}=trace.case;const count=(all,bad,word)=>all.length>0&&make("span",` ${all.
length}`,bad.length>0&&make("span.failed",` (${bad.length} ${word})`));const broken=checks.filter(check=>!check.held);const panels=[
["Step",false,()=>stepPanel(trace,this.#at,label=>this.#revealNearMiss(label))],["Requests",count(requests,requests.filter(
hasFailed),"failed"),()=>requestsPanel(trace,this.#at)],["Console",count(messages,[],""),()=>consolePanel(trace,this.#at)],
["Truth",count(checks,broken,"broken"),()=>truthPanel(trace)],["Element",false,()=>elementPanel(this.#inspected)],["Case",
false,()=>casePanel(trace)]];this.#chosenPanel=chosen;const hadFocus=this.#tabs.contains(document.activeElement);this.#tabs.
replaceChildren();for(const[name,badge,content]of panels){const tab=this.#tabs.appendChild(choice(name===chosen,()=>this.#showPanel(
name),name,badge));if(name!==chosen)continue;if(hadFocus)tab.focus();this.#panel.replaceChildren(make("div",content()))}
this.#panel.querySelector(".current")?.scrollIntoView({block:"nearest"})}async#revealNearMiss(label){if(this.#view!=="Af\
ter")await this.#showView("After");this.#stage.reveal(label)}};var counted=(count,thing)=>`${count} ${thing}${count===1?
"":"s"}`;var PAGE=200;var BINS=30;var{run,cases}=dataOf("report");var report={...run,cases};var extras=dataOf("extras");var isRed=each=>each.
verdict==="failed"||each.verdict==="error";var isLie=each=>each.mismatch!==null&&isRed(each);function table2([header,...rows]){
const cell=text=>make(`td.${/^(ok|fail|truth|BRITTLE|ESCAPED|ERROR)\*?(?: \(.*)?$/.exec(text)?.[1]??""}`,text);return make(
"div.scrolls",make("table",make("tr",header.map(text=>make("th",text))),rows.map(row2=>make("tr",row2.map(cell)))))}var picture=(path,alt)=>path&&
extras.pictures[path]&&Object.assign(make("img"),{src:`data:image/png;base64,${extras.pictures[path]}`,alt});function timeline(steps){
const whole=steps.reduce((sum,step)=>sum+ownTime(step),0);let start=0;const rows=steps.map((step,at)=>{const shot=picture(
step.screenshot,`The page after step ${numberOf(step,at)}`);const about=[make("div",make("b",step.action),` ${step.subject??
""}`),step.round&&make("div.quiet",step.round),step.dismissed&&make("div.error",`dismissed ${step.dismissed.join(", ")}`),
step.drift&&make("div.error",`drift: ${step.drift}`),step.recovered&&make("div.error",`recovered on ${step.recovered}`),
step.output&&make("pre",step.output),shot&&make("details",make("summary","Screenshot"),shot)];const span=bar(step.status,
start,Math.min(step.duration_ms,whole-start),whole);start+=ownTime(step);return make("tr",make("td",numberOf(step,at)),make(
"td",about),make(`td.${step.status}`,step.status),make("td",time(step.duration_ms)),make("td",span))});return rows.length>
0&&make("table.timeline",rows)}function openTrace(at){const dialog=make("dialog.trace-window");dialog.addEventListener("\
close",()=>dialog.remove());document.body.append(dialog);dialog.showModal();showTrace(dialog,dataOf(`trace-${at}`),()=>dialog.
close())}function traceButton(at){if(document.getElementById(`trace-${at}`)){return Object.assign(make("button.primary",
"Open the trace"),{type:"button",onclick:()=>openTrace(at)})}const path=extras.traces_left_out[at];return path&&make("p.\
quiet","This report has no room for its trace, which is at ",make("code",path))}var stubInWords=({request,count,writes})=>`${request}\
: ${count} answered${writes>0?", and not stored":""}`;function detail(at){const each=report.cases[at];const{failure,evidence}=each;
const place=failure?.place;const lines=all=>all&&all.length>0&&make("pre",all.join("\n"));const left=[traceButton(at),section(
"Why",[each.message&&make("pre",each.message),failure&&make("pre",place&&`${place.file}:${place.line}:${place.column}
${place.text.trim()}

`,failure.message)]),section("The page said",[lines(extras.said[at])]),section("Near misses",[lines(failure?.candidates.
map(({role,name,target})=>target??`${role} "${name}"`))]),section("Ground truth",each.checks.map(finding)),section("What\
 changed on the machine",[lines(each.difference)]),section("Truth that would catch it",[lines(each.drift?.proposed)]),section(
"Steps",[timeline(each.steps)])];const right=[section("The page at the end",[picture(evidence?.screenshot,"The page at t\
he end, with the near misses outlined")]),section("Inputs",[lines(Object.entries(each.inputs).map(([name,value])=>`${name}\
 = ${JSON.stringify(value)}`))]),section("Stubs",[lines(each.stubs?.map(stubInWords))]),section("Page errors",[lines(each.
page_errors)]),section("Console",[lines(evidence?.console)]),section("Failed requests",[lines(evidence?.failed_requests)]),
section("Known issues",[lines(evidence?.known_issues)]),section("Run it again",[evidence?.rerun&&make("pre",evidence.rerun)]),
section("Go through it step by step",[evidence?.debug&&make("pre",evidence.debug)]),section("About",[make("p",`Expected ${each.
expected}, on ${each.computer}${each.url?` at ${each.url}`:""}; truth ${each.truth}.`)])];return make("div.columns",make(
"div",left.flat()),make("div",right.flat()))}function row(at,open=false){const each=report.cases[at];const cells=[make(`\
span.${each.verdict}`,each.verdict),make("span",each.id),make("span.quiet",extras.headlines[at]),make("span.quiet",time(
each.duration_ms))];const element=Object.assign(make("details.case",make("summary",cells)),{open});element.addEventListener(
"toggle",()=>element.append(detail(at)),{once:true});return element}function plots(){const times=report.cases.filter(each=>each.
steps.length>0).map(each=>each.steps.reduce((sum,step)=>sum+ownTime(step),0));const longest=times.reduce((a,b)=>Math.max(
a,b),1);const bins=Array.from({length:BINS},()=>0);for(const ms of times)bins[Math.min(BINS-1,Math.floor(BINS*ms/longest))]+=
1;const columns=bins.map((count,at)=>{const column=Object.assign(make("div"),{title:`${count} from ${time(Math.round(at*
longest/BINS))}`});column.style.height=`${100*count/Math.max(...bins,1)}%`;return column});const actions=Object.entries(
report.benchmark?.actions??{});const slowest=Math.max(...actions.map(([,timing])=>timing.p95_ms));const rows=actions.map(
([action,{median_ms:median,p95_ms:p95}])=>make("tr",make("td",action),make("td"),make("td",time(median)),make("td",time(
p95)),make("td",bar("ok",median,p95-median,slowest))));const axis=make("div.axis",make("span","0"),make("span",time(longest)));
return make("div",section("Replays by their time",[make("div.plot",columns),axis]),section("Steps, from median to p95",[
make("table.timeline",rows)]))}function figuresOfReplay(rows){const figures=make("div.columns",table2(rows),plots());if(extras.
agents.length>0)return make("details",make("summary","Figures of the replay alone"),figures);return[make("h2","Benchmark"),
figures]}function overview(){const{summary}=report;const replays=report.cases.filter(each=>!each.agent);const red=replays.
filter(each=>each.verdict==="failed").length+summary.errors;const passed=replays.filter(each=>each.verdict==="passed").length;
const noun=replays.length<report.cases.length?"replays":"cases";const verdict=report.interrupted?"Interrupted":red>0?`${red}\
 of ${summary.cases} cases red${noun==="replays"?", apart from the agents' failures":""}`:passed>0?`${passed} of ${replays.
length} ${noun} passed`:"No case ran";Object.assign(byId("verdict"),{textContent:verdict,className:red>0||report.interrupted?
"failed":passed>0?"passed":""});document.title=`${verdict} \xB7 teachreplay`;byId("about").append([`on ${report.computer}`,
...extras.aim,report.browser,report.started,time(summary.duration_ms)].filter(Boolean).join(" \xB7 "));const lies=[...report.
cases.keys()].filter(at=>isLie(report.cases[at]));const warning="The page and the machine tell different stories in thes\
e cases.";byId("overview").append(make("div",extras.agents.length>0&&[make("h2","Agents beside the replay"),agentsChart(
extras.agents),make("details",make("summary","All their figures"),table2(extras.agent_figures))],lies.length>0&&make("se\
ction.alarm",make("h2",`False successes and dirty failures: ${lies.length}`),make("p",warning),lies.slice(0,20).map(at=>row(
at))),extras.unsteady.length>0&&[make("h2","Verdicts differ between repeats"),make("pre",extras.unsteady.join("\n"))],extras.
figures&&figuresOfReplay(extras.figures),extras.matrices.flatMap(({base,rows})=>[make("h2",`Drift of ${base}`),table2(rows),
make("p.quiet",extras.legend)])))}var FILTERS={all:()=>true,failed:each=>each.verdict==="failed","against truth":isLie,errors:each=>each.
verdict==="error",passed:each=>each.verdict==="passed",skipped:each=>each.verdict==="skipped",flaky:each=>each.flaky,drifting:each=>each.
steps.some(step=>step.drift),unchecked:each=>each.truth==="unchecked"&&(each.verdict==="passed"||each.verdict==="failed")};
for(const{name}of extras.agents.slice(1))FILTERS[`by ${name}`]=each=>each.agent===name;var search=byId("search");var order=[
...extras.groups,...[...report.cases.keys()].filter(at=>!isRed(report.cases[at])).map(at=>[at])];var haystacks=report.cases.
map((each,at)=>[each.id,extras.headlines[at],each.failure?.message,...Object.values(each.inputs)].join("\n").toLowerCase());
var filter="all";var matching=[];function sameReason(others){const title=`${others.length} more ${others.length===1?"cas\
e is":"cases are"} red for the same reason`;const element=make("details.same",make("summary",title));const rest=others.length>
PAGE&&make("p.quiet",`Search to find the other ${others.length-PAGE}.`);const list=()=>element.append(make("div",others.
slice(0,PAGE).map(at=>row(at)),rest));element.addEventListener("toggle",list,{once:true});return element}function groupOfCases([
first,...others],place){const isOpen=place===0&&(matching.length===1||isRed(report.cases[first]));return make("div",row(
first,isOpen),others.length>0&&sameReason(others))}function showMore(){const shown=byId("cases").childElementCount;byId(
"cases").append(...matching.slice(shown,shown+PAGE).map((group,at)=>groupOfCases(group,shown+at)));byId("more").hidden=shown+
PAGE>=matching.length;byId("count").textContent=`Showing ${matching.slice(0,shown+PAGE).flat().length} of ${matching.flat().
length}`}function refresh(){const words=search.value.toLowerCase().split(/\s+/);const fits=at=>FILTERS[filter](report.cases[at])&&
words.every(word=>haystacks[at].includes(word));matching=order.map(group=>group.filter(fits)).filter(group=>group.length>
0);for(const button of byId("filters").querySelectorAll("button"))button.ariaPressed=`${button.value===filter}`;byId("ca\
ses").replaceChildren();showMore()}overview();for(const[name,test]of Object.entries(FILTERS)){const count=report.cases.filter(
test).length;const choose=()=>{filter=name;refresh()};if(count>0)byId("filters").append(Object.assign(make("button",`${name}\
 ${count}`),{type:"button",value:name,onclick:choose}))}search.addEventListener("input",refresh);byId("controls").addEventListener(
"submit",event=>event.preventDefault());byId("more").addEventListener("click",showMore);addEventListener("keydown",event=>{
if(event.key!=="/"||event.target===search||document.querySelector("dialog"))return;event.preventDefault();search.focus()});
refresh();
