function askHooks(question,argument,about=window){let reply;const onReply=event=>{reply=JSON.parse(event.detail)};addEventListener(
`${CHANNEL}-reply`,onReply);about.dispatchEvent(new CustomEvent(CHANNEL,{detail:JSON.stringify({question,argument}),composed:true}));
removeEventListener(`${CHANNEL}-reply`,onReply);return reply}function send(message){teachreplaySend(JSON.stringify(message))}
function tell(recorded){send({recorded})}var INVISIBLE=/[\u00ad\u061c\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069]/g;var fold=text=>text.replace(INVISIBLE,
"").replace(/\s+/g," ").trim();var keyOf=text=>/^[ -~\s]*$/.test(text)?text.toLowerCase().replace(/[^a-z0-9]+/g,""):text.
normalize("NFC").toUpperCase().toLowerCase().replace(/[^\p{L}\p{N}]+/gu,"").replaceAll("\u03C2","\u03C3");function parentOf(node){
const slot=node.assignedSlot;const parent=slot??node.parentNode;if(parent instanceof ShadowRoot)return parent.host;return parent instanceof
Element?parent:null}function childrenOf(node){if(node instanceof HTMLSlotElement){const assigned=node.assignedNodes();if(assigned.
length>0)return assigned}return(node instanceof Element?node.shadowRoot??node:node).childNodes}function*upFrom(element){
for(let up=element;up;up=parentOf(up))yield up}function closest(element,test){for(const up of upFrom(element))if(test(up))
return up;return void 0}var holds=(outer,inner)=>closest(inner,up=>up===outer)!==void 0;var cache=new Map;function clearCache(){
cache=new Map}function cached(key,compute){if(!cache.has(key))cache.set(key,compute());return cache.get(key)}var known={
roots:[]};function forgetRoots(){known={roots:[]}}var followed=new WeakSet;function isFollowed(root2){if(root2===document||
followed.has(root2))return true;if(askHooks("wasAttached",void 0,root2))followed.add(root2);return followed.has(root2)}function findRoots(){
const all=[document];for(const root2 of all){const walker=document.createTreeWalker(root2,NodeFilter.SHOW_ELEMENT);while(walker.
nextNode()){const{shadowRoot}=walker.currentNode;if(shadowRoot)all.push(shadowRoot)}}return all}var roots=()=>cached("ro\
ots",()=>{const version=askHooks("version");if(version!==void 0&&version===known.version)return known.roots.filter(root2=>root2.
isConnected);const all=findRoots();known={version:all.every(isFollowed)?version:void 0,roots:all};return all});var aroundShadows=()=>cached(
"around shadows",()=>{const around2=new Set;for(const root2 of roots()){if(!(root2 instanceof ShadowRoot))continue;for(const start of[
root2.host,...root2.querySelectorAll("slot")]){for(let up=start;up&&!around2.has(up);up=up.parentElement)around2.add(up)}}
return around2});function select(scope,selector){if(roots().length===1)return[...scope.querySelectorAll(selector)];const found=[];
const visit=node=>{if(node instanceof Element&&!aroundShadows().has(node)){if(node.firstElementChild)for(const inner of node.
querySelectorAll(selector))found.push(inner);return}for(const child of childrenOf(node)){if(!(child instanceof Element))
continue;if(child.matches(selector))found.push(child);visit(child)}};visit(scope);return found}function rawText(node){const isPlain=node instanceof
Text||roots().length===1||node instanceof Element&&!aroundShadows().has(node);return isPlain?node.textContent??"":[...childrenOf(
node)].map(rawText).join("")}var UNSHOWN=["head","script","style"];var shownMarkup=element=>[...childrenOf(element)].filter(
child=>child instanceof Text||child instanceof Element&&!UNSHOWN.includes(child.localName)).map(rawText).join("");function referenced(element,attribute){
const root2=element.getRootNode();const ids=element.getAttribute(attribute)?.split(/\s+/)??[];return ids.flatMap(id=>root2.
getElementById?.(id)??[])}var labelsByControl=()=>cached("labels",()=>Map.groupBy(roots().flatMap(root2=>[...root2.querySelectorAll(
"label")]),label=>label.control));var mayHaveLabels=element=>"labels"in element||element.localName.includes("-");var labelsOf=element=>mayHaveLabels(
element)?labelsByControl().get(element)??[]:[];function focused(){let element=document.activeElement;while(element?.shadowRoot?.
activeElement)element=element.shadowRoot.activeElement;return element}function boxOf(text){const range=new Range;range.selectNodeContents(
text);return range.getBoundingClientRect()}function elementAt(x,y){let element=document.elementFromPoint(x,y);for(let inner;element?.
shadowRoot;element=inner){inner=element.shadowRoot.elementFromPoint(x,y);if(!inner||inner===element)break}return element}var tagsWithInternals=()=>cached("internals",()=>Object.keys(askHooks("tagsWithInternals")??{}));function ariaOf(element,attribute){
const stated=element.getAttribute(attribute);if(stated!==null||!element.localName.includes("-"))return stated;if(!tagsWithInternals().
includes(element.localName))return null;const known2=cached("aria of internals",()=>new Map);if(!known2.has(element))known2.
set(element,askHooks("internals",void 0,element));return known2.get(element)?.[attribute]??null}var TOKEN=/"((?:[^"\\]|\\.)*)"|([\w-]+)\(((?:"(?:[^"\\]|\\.)*"|[^)"])*)\)|\//gs;var unescaped=text=>text.replace(/\\(?:([0-9a-f]{1,6}) ?|(.))/gis,
(_,hex,plain2)=>plain2??String.fromCodePoint(parseInt(hex,16)));function countAll(){const at=new Map;const counters={};const apply=(element,pseudo)=>{
const style=getComputedStyle(element,pseudo);if(pseudo&&style.content==="none")return;for(const property of["counterRese\
t","counterIncrement","counterSet"]){for(const[,name,number]of style[property].matchAll(/(\S+) (-?\d+)/g)){counters[name]=
Number(number)+(property==="counterIncrement"?counters[name]??0:0)}}if(pseudo)at.set(element,{...at.get(element),[pseudo]:{
...counters}})};const visit=element=>{if(getComputedStyle(element).display==="none")return;apply(element);apply(element,
"::before");for(const child of element.children)visit(child);apply(element,"::after")};visit(document.documentElement);return at}
function generated(element,pseudo){const style=getComputedStyle(element,pseudo);const{content:content2}=style;if(!content2||
content2==="none"||content2==="normal"||style.display==="none"||style.visibility==="hidden")return"";let text="";let alternative2=false;
for(const[token,string,call,argument]of content2.matchAll(TOKEN)){if(token==="/"){text="";alternative2=true}else if(string!==
void 0)text+=unescaped(string);else if(call==="attr")text+=element.getAttribute(argument.trim())??"";else if(call.startsWith(
"counter"))text+=cached("counters",countAll).get(element)?.[pseudo]?.[argument.split(",")[0]]??0}return text&&(alternative2||
style.display!=="inline")?` ${text} `:text}var CONTROLS=new Set(["button","checkbox","combobox","link","listbox","menuitem","menuitemcheckbox","menuitemradio","opt\
ion","radio","searchbox","slider","spinbutton","switch","tab","textbox","treeitem"]);var RECORDS=new Set(["row","listite\
m","article","treeitem"]);var KNOWN=new Set(["alert","alertdialog","application","article","banner","blockquote","button","caption","cell","checkb\
ox","code","columnheader","combobox","complementary","contentinfo","definition","deletion","dialog","document","emphasis",
"feed","figure","form","generic","grid","gridcell","group","heading","image","img","insertion","link","list","listbox","\
listitem","log","main","mark","marquee","math","menu","menubar","menuitem","menuitemcheckbox","menuitemradio","meter","n\
avigation","none","note","option","paragraph","presentation","progressbar","radio","radiogroup","region","row","rowgroup",
"rowheader","scrollbar","search","searchbox","separator","slider","spinbutton","status","strong","subscript","superscrip\
t","switch","tab","table","tablist","tabpanel","term","textbox","time","timer","toolbar","tooltip","tree","treegrid","tr\
eeitem","doc-backlink","doc-biblioref","doc-glossref","doc-noteref"]);var IMPLIED={article:"article",banner:"header",blockquote:"\
blockquote",button:"button,summary,input",caption:"caption",cell:"td",checkbox:"input",code:"code",columnheader:"th",combobox:"\
select,input",complementary:"aside",contentinfo:"footer",definition:"dd",deletion:"del,s",dialog:"dialog",emphasis:"em",
figure:"figure",form:"form",generic:"*",gridcell:"td",group:"fieldset,details,optgroup,address,hgroup",heading:"h1,h2,h3\
,h4,h5,h6",iframe:"iframe,frame",img:"img,svg",insertion:"ins",link:"a,area",list:"ul,ol,menu",listbox:"select",listitem:"\
li",main:"main",mark:"mark",math:"math",meter:"meter",navigation:"nav",option:"option",paragraph:"p",progressbar:"progre\
ss",radio:"input",region:"section",row:"tr",rowgroup:"tbody,thead,tfoot",rowheader:"th",search:"search",searchbox:"input",
separator:"hr",slider:"input,[tabindex][style]",spinbutton:"input",status:"output",strong:"strong",subscript:"sub",superscript:"\
sup",table:"table",term:"dt,dfn",textbox:"input,textarea,[contenteditable]",time:"time"};var BY_TAG=new Map(Object.entries(
IMPLIED).flatMap(([role,tags])=>tags.split(",").map(tag=>[tag,role])));var BY_INPUT_TYPE={button:"button",submit:"button",
reset:"button",image:"button",file:"button",checkbox:"checkbox",radio:"radio",range:"slider",number:"spinbutton",search:"\
searchbox",hidden:"generic"};function selectorFor(roles){if(roles.length===0)return"*";return roles.flatMap(role=>[`[rol\
e~="${CSS.escape(role)}" i]`,IMPLIED[role]??[]].flat()).concat(roles.includes("textbox")&&document.designMode==="on"?"bo\
dy":[]).concat(roles.includes("img")?"[role~=image]":[]).concat(tagsWithInternals().map(tag=>CSS.escape(tag))).join()}var isEditor=element=>element instanceof
HTMLElement&&element.isContentEditable&&element!==document.documentElement&&(element===document.body||!element.parentElement?.
isContentEditable);var isLabelled=element=>element.matches("[aria-label],[aria-labelledby],[title]");function roleOf(element){
const stated=ariaOf(element,"role")?.toLowerCase().split(/\s+/).find(role=>KNOWN.has(role));if(stated!=="none"&&stated!==
"presentation")return stated==="image"?"img":stated??impliedRole(element);const insists=element.matches("a[href],button,\
input,select,textarea,[tabindex],[aria-label],[aria-labelledby]");return insists?impliedRole(element):"none"}function impliedRole(element){
if(element instanceof HTMLInputElement){const role=BY_INPUT_TYPE[element.type]??"textbox";return element.hasAttribute("l\
ist")&&(role==="textbox"||role==="searchbox")?"combobox":role}if(element instanceof HTMLSelectElement)return element.multiple||
element.size>1?"listbox":"combobox";if((element.hasAttribute("contenteditable")||element===document.body)&&isEditor(element))
return"textbox";switch(element.localName){case"a":case"area":return element.hasAttribute("href")||element.hasAttribute("\
xlink:href")?"link":"generic";case"img":return element.getAttribute("alt")===""&&!isLabelled(element)?"none":"img";case"\
section":return isLabelled(element)?"region":"generic";case"header":case"footer":if(closest(parentOf(element),up=>up.matches(
"article,aside,main,nav,section")))return"generic";break;case"td":return element.closest("table")?.matches("[role=grid],\
[role=treegrid]")?"gridcell":"cell";case"th":{const scope=element.getAttribute("scope")??(element.parentElement?.querySelector(
":scope > td")&&!element.closest("thead")?"row":"col");return scope.startsWith("row")?"rowheader":"columnheader"}default:}
return BY_TAG.get(element.localName)??(isThumb(element)?"slider":"generic")}function isThumb(element){if(!element.hasAttribute(
"tabindex")||!(element instanceof HTMLElement)||element.hasChildNodes())return false;return element.tabIndex>=0&&[element.
style.left,element.style.bottom].some(place2=>place2.endsWith("%"))}var hasNoRole=element=>["generic","none"].includes(roleOf(
element));var FROM_CONTENT=new Set(["button","cell","checkbox","columnheader","gridcell","heading","link","menuitem","menuitemchec\
kbox","menuitemradio","option","radio","row","rowheader","switch","tab","tooltip","treeitem","doc-backlink","doc-biblior\
ef","doc-glossref","doc-noteref"]);var RANGES=new Set(["slider","spinbutton","progressbar","scrollbar","meter"]);var CAPTIONS={
fieldset:"legend",table:"caption",figure:"figcaption",svg:"title"};var BUTTON_TEXTS={submit:"Submit",reset:"Reset",image:"\
Submit",file:"Choose File"};var unlessBlank=text=>text&&/[^ \t\n\f\r]/.test(text)?text:"";var isUnseen=element=>element.
closest("[aria-hidden=true]")!==null||!element.checkVisibility({visibilityProperty:true})&&getComputedStyle(element).display!==
"contents";function nameOf(element,{styled=true,without}={}){const walk={root:element,seen:new Set(without?[without]:[]),
styled,notes:{transformed:false,texts:[]}};return{name:alternative(element,walk).replace(/[ \t\n\f\r]+/g," ").trim(),...walk.
notes}}function alternative(element,walk){if(!walk.referenced){const part=target=>{if(target===element)walk.seen.delete(
target);return alternative(target,{...walk,seen:new Set,referenced:true,showHidden:isUnseen(target)})};const targets=referenced(
element,"aria-labelledby");const text2=unlessBlank(targets.map(part).join(" "));if(text2){for(const target of targets)walk.
seen.add(target);return text2}}walk.seen.add(element);const role=roleOf(element);const value=element===walk.root?void 0:
embeddedValue(element,role,walk);if(value!==void 0)return value;const takesContent=element!==walk.root||walk.referenced||
FROM_CONTENT.has(role);const stated=element.localName==="slot"?"":unlessBlank(ariaOf(element,"aria-label"));const named=stated||
(role==="none"?"":fromHost(element,walk));if(named)return named;const text=takesContent&&!element.matches("input,textare\
a,select")?content(element,walk):"";return unlessBlank(text)||(role==="none"?"":fallback(element))||text}function embeddedValue(element,role,walk){
if(element instanceof HTMLSelectElement)return[...element.selectedOptions].map(option=>option.label).join(" ");const value=element instanceof
HTMLInputElement||element instanceof HTMLTextAreaElement?element.value:void 0;if(RANGES.has(role))return ariaOf(element,
"aria-valuetext")??ariaOf(element,"aria-valuenow")??value??"";if(role==="textbox"||role==="searchbox")return element.matches(
"[type=password]")?"":value??content(element,walk);if(role!=="combobox"&&role!=="listbox")return void 0;const chosen=select(
element,"[aria-selected=true]").map(option=>alternative(option,walk));return value??(chosen.length>0||role==="listbox"?chosen.
join(" "):content(element,walk))}function fromHost(element,walk){const caption=CAPTIONS[element.localName]??(element instanceof
SVGElement?"title":"");const labels=caption?[...element.children].filter(child=>child.localName===caption).slice(0,1):labelsOf(
element);const part=label=>alternative(label,{...walk,showHidden:isUnseen(label)});const labelled=unlessBlank(labels.filter(
label=>!walk.seen.has(label)).map(part).join(" "));if(labelled)return labelled;if(element.matches("img,area,input[type=i\
mage]"))return unlessBlank(element.getAttribute("alt"));if(element.matches("option,optgroup"))return unlessBlank(element.
getAttribute("label"));return element.matches("input:is([type=button],[type=submit],[type=reset])")?unlessBlank(element.
getAttribute("value")):""}function fallback(element){const button=element instanceof HTMLInputElement?BUTTON_TEXTS[element.
type]:void 0;const title=unlessBlank(element.getAttribute("title")??element.getAttribute("xlink:title"));if(button)return element.
matches("[type=submit],[type=reset]")?button:title||button;const placeholder=element.matches("input,textarea")?element.getAttribute(
"placeholder"):null;return title||unlessBlank(placeholder??ariaOf(element,"aria-placeholder"))}function content(element,walk){
const style=getComputedStyle(element);const shown=walk.showHidden||style.visibility==="visible";let text=generated(element,
"::before");for(const child of[...childrenOf(element),...referenced(element,"aria-owns")]){if(child instanceof Text&&shown){
const styled=walk.styled?transform(child.data,style.textTransform):child.data;walk.notes.transformed||=styled!==child.data;
if(child.data.trim())walk.notes.texts.push(child);text+=styled}else if(child instanceof Element&&!walk.seen.has(child)&&
!child.matches("script,style,template,noscript")){const{display,visibility}=getComputedStyle(child);if(!walk.showHidden&&
(display==="none"||child.getAttribute("aria-hidden")==="true"))continue;const part=walk.showHidden||visibility==="visibl\
e"?alternative(child,walk):content(child,walk);const apart=display!=="inline"&&display!=="contents"||child.matches("br,i\
mg,svg");text+=apart?` ${part} `:part}}return text+generated(element,"::after")}function transform(text,how){if(how==="u\
ppercase")return text.toUpperCase();if(how==="lowercase")return text.toLowerCase();return how==="capitalize"?text.replace(
/(?<![\p{L}\p{N}'’])\p{L}/gu,letter=>letter.toUpperCase()):text}var ABOVE_MODAL="[role=listbox],[role=menu],[role=tooltip],[role=alert],[role=status],[role=option],:popover-open";var overlays=new WeakSet;
var isMuteIcon=element=>element.matches(":is(svg,canvas,img,:empty)[aria-hidden=true]:not(input,textarea,iframe)");var isInMuteIcon=element=>isMuteIcon(
element.closest("[aria-hidden=true]")??element);function isOnTop(dialog){const box=dialog.getBoundingClientRect();const hit=elementAt(
box.left+box.width/2,Math.max(box.top,0)+Math.min(box.height,innerHeight)/2);return holds(dialog,hit)}var isOpenDialog=element=>element.
matches("dialog,[role=dialog],[role=alertdialog]")&&cached("dialogs on top",()=>select(document,"dialog,[role=dialog],[r\
ole=alertdialog]").filter(isShown).filter(isOnTop)).includes(element);var modal=()=>cached("modal",()=>{const open=roots().
flatMap(root2=>[...root2.querySelectorAll("dialog:modal,[aria-modal=true]")]).filter(dialog=>{const box=dialog.getBoundingClientRect();
const onScreen=box.right>0&&box.bottom>0&&box.left<innerWidth&&box.top<innerHeight;const isHidden=dialog.closest("[aria-\
hidden=true]")!==null&&!isOpenDialog(dialog);return onScreen&&isShown(dialog)&&!isHidden&&!dialog.closest("[inert]")});return open.
length>1?open.findLast(isOnTop)??open.at(-1):open[0]});function isInert(element){const top2=modal();let inside=!top2;const isInOpenDialogUnder=hider=>closest(
element,up=>holds(hider,up)&&isOpenDialog(up))!==void 0;for(const up of upFrom(element)){if(up.hasAttribute("inert"))return true;
if(up.getAttribute("aria-hidden")==="true"&&!isMuteIcon(up)&&!isInOpenDialogUnder(up))return true;if(up===top2&&up.matches(
":modal"))return false;inside||=up===top2||!top2?.matches(":modal")&&(up.matches(ABOVE_MODAL)||overlays.has(up))}return!inside}function containersOf(element){if(!element)return[];const known2=cached("containers",()=>new Map);if(!known2.has(element)){
const style=getComputedStyle(element);const matters=style.position!=="static"||style.overflow!=="visible"||isShifted(style);
const outer=containersOf(parentOf(element));known2.set(element,matters?[{element,style},...outer]:outer)}return known2.get(
element)}var isShifted=style=>style.transform!=="none"||style.translate!=="none";function isOffScreen(element,box,slides=false){
if(box.width===0&&box.height===0)return false;let moved=false;let position="static";for(const{element:up,style}of containersOf(
element)){const escapes=position==="fixed"||position==="absolute"&&style.position==="static";if(escapes&&!isShifted(style)||
up.matches("html,body"))continue;if(up!==element&&style.overflow!=="visible"&&style.display!=="inline"){const edge=up.getBoundingClientRect();
const beside2=box.left>=edge.right||box.right<=edge.left;const beyond=box.top>=edge.bottom||box.bottom<=edge.top;const clipped=beside2&&
isClip(style.overflowX)||beyond&&isClip(style.overflowY);if(moved&&(clipped||isBeforeStart(box,edge.left-up.scrollLeft,style)))
return true;if(beside2||beyond)box=edge}position=style.position;moved||=position==="fixed"||position==="absolute"||slides&&
isShifted(style)}const beside=box.left>=innerWidth||box.right<=0;if(position==="fixed")return beside||box.top>=innerHeight||
box.bottom<=0;const page=[document.documentElement,document.body];if(isBeforeStart(box,-scrollX,getComputedStyle(document.
body??element)))return true;const above=box.bottom+scrollY<=0;return moved&&(above||beside&&page.some(root2=>root2&&isClip(
getComputedStyle(root2).overflowX)))}var isBeforeStart=(box,start,style)=>box.right<=start-1&&style.direction==="ltr";var isClip=overflow=>overflow===
"hidden"||overflow==="clip";var MAX_DEPTH=5;var MAX_PADDING=30;var BACKDROP_SHARE=.8;var FIELDS="input:not([type=hidden]),select,textarea,[role=comb\
obox],[contenteditable]";var LIST_OPENERS="[role=combobox],[aria-haspopup]";var isTransparent=colour=>/^rgba\(.*, 0\)$/.
test(colour);var hasOutline=style=>style.boxShadow!=="none"||parseFloat(style.borderBottomWidth)>0&&style.borderBottomStyle!==
"none";function isPainted(element){const style=getComputedStyle(element);return hasOutline(style)||!element.matches("inp\
ut")&&!isTransparent(style.backgroundColor)}function drawsBox(element){if(isPainted(element)||hasOutline(getComputedStyle(
element,"::before")))return true;const{width,height}=element.getBoundingClientRect();return[...element.children].some(child=>{
const box=child.getBoundingClientRect();return box.width>=width*BACKDROP_SHARE&&box.height>=height*BACKDROP_SHARE&&isPainted(
child)})}function holdsMoreThan(element,control){if(element.matches("html,body,form"))return true;if(labelsOf(control).some(
label=>holds(element,label)&&isShown(label)&&!isFloating(label)))return true;const isOther=field=>!holds(control,field)&&
!holds(field,control);return select(element,FIELDS).some(field=>isOther(field)&&isInView(field))}var isInView=field=>field.
getAttribute("aria-hidden")!=="true"&&isShown(field)&&!isSpeck(field);function isSpeck(element){const{width,height}=element.
getBoundingClientRect();return width<=2||height<=2||getComputedStyle(element).opacity==="0"}var isFloating=element=>["ab\
solute","fixed"].includes(getComputedStyle(element).position);function frameOf(control){const standIn=standInFor(control);
if(standIn)return standIn;if(!isSpeck(control)&&drawsBox(control))return control;const tallest=control.getBoundingClientRect().
height+MAX_PADDING;let frame=control;for(const up of[...upFrom(parentOf(control))].slice(0,MAX_DEPTH)){if(holdsMoreThan(
up,control))break;if(drawsBox(up))return up;if(up.getBoundingClientRect().height<=tallest)frame=up}return frame}function isStyledAway(control){
if(!isShown(control)||control.getAttribute("aria-hidden")==="true")return true;const{width,height}=control.getBoundingClientRect();
return width<=2&&height<=2}function neighboursOf(control){const around2=[...upFrom(parentOf(control))].slice(0,2);const neighbours=[
control.nextElementSibling,control.previousElementSibling,...around2];return neighbours.filter(it=>it!==null).filter(it=>!it.
matches("html,body,form")&&isShown(it))}function isUnclaimed(surface,control){const all=[surface,...select(surface,"*")].
filter(it=>it!==control);const isClaim=it=>it.matches("label,select,a[href],[type=checkbox],[type=radio]");return!all.some(
it=>isClaim(it)||labelsOf(it).length>0)}function standInFor(control){if(!(control instanceof HTMLSelectElement)||!isStyledAway(
control))return void 0;const labels=[...labelsOf(control),...referenced(control,"aria-labelledby")];if(labels.length>0?!labels.
some(isShown):!control.hasAttribute("aria-label"))return void 0;const chosen=fold(control.selectedOptions[0]?.label??"");
const opensList2=it=>it.matches(LIST_OPENERS)||select(it,LIST_OPENERS).length>0;const showsChoice=it=>chosen!==""&&textOf(
it,200).includes(chosen);return neighboursOf(control).find(it=>isUnclaimed(it,control)&&(opensList2(it)||showsChoice(it)))}
function drawingOf(control){const around2=control.parentElement;if(around2?.childElementCount!==2||around2.matches("body\
,form")||control.hasAttribute("aria-hidden")){return void 0}const drawing=control.nextElementSibling;if(!drawing||!isStyledAway(
control)||drawing.matches("button,[role]")||textOf(drawing,20)!==""){return void 0}return getComputedStyle(drawing).cursor===
"pointer"&&isUnclaimed(drawing,control)?drawing:void 0}function frameAround(control){if(!control.matches("input[role=com\
bobox]")||!isRendered(control)||!isShown(parentOf(control)??control)){return void 0}const frame=frameOf(control);return frame===
control?void 0:frame}var hasOwnText=element=>[...childrenOf(element)].some(child=>child instanceof Text&&child.data.trim()!==
""&&boxOf(child).width>0);function hasBox(element){const box=element.getBoundingClientRect();const before2=box.bottom+scrollY<=-1e3||box.right+scrollX<=
0&&getComputedStyle(element).direction==="ltr";if(box.width>0&&box.height>0)return!before2||closest(element,up=>up.scrollTop>
0||up.scrollLeft>0)!==void 0;if(element===document.body&&document.body.isContentEditable)return innerHeight>0;if(getComputedStyle(
element).overflow!=="visible")return false;return[...childrenOf(element)].some(child=>child instanceof Element?hasBox(child):
child instanceof Text&&boxOf(child).width>0)}function conceals(element,style){if(style.opacity==="0"&&style.pointerEvents===
"none")return true;if(style.overflow==="visible"||style.display==="inline"||style.display==="contents"||element.matches(
"html,body"))return false;const box=element.getBoundingClientRect();return box.height===0&&style.overflowY!=="visible"||
box.width===0&&style.overflowX!=="visible"}function isRendered(element){const contents=up=>getComputedStyle(up).display===
"contents";return closest(element,up=>!contents(up))?.checkVisibility({visibilityProperty:!contents(element)})??false}function isConcealed(element){
if(!element)return false;const known2=cached("concealed",()=>new Map);if(!known2.has(element)){const style=getComputedStyle(
element);const escapes=style.position==="fixed"&&!closest(parentOf(element),up=>getComputedStyle(up).opacity==="0");known2.
set(element,conceals(element,style)||!escapes&&isConcealed(parentOf(element)))}return known2.get(element)}var isShown=element=>isRendered(
element)&&hasBox(element)&&!isConcealed(element)&&!isOffScreen(element,element.getBoundingClientRect());function surfacesOf(element){
if(element instanceof HTMLOptionElement)return element.parentElement?.closest("select:is([multiple],[size])")&&isShown(element)?
[element]:[];const standIn=standInFor(element)??areaOf(element);if(standIn)return[standIn].filter(isUsable);const isBox=element.
matches("input:is([type=checkbox],[type=radio])");const labels=isBox||element.matches("input[type=file]")?labelsOf(element):
[];const drawn2=isBox?drawingOf(element):frameAround(element);return[element,...drawn2?[drawn2]:[],...labels].filter(isUsable)}
var isUsable=surface=>isShown(surface)&&!isInert(surface);function isLaidOut(element){if(!element)return false;const known2=cached(
"laid out",()=>new Map);if(!known2.has(element)){const lendsContent=()=>isLaidOut(parentOf(element))&&getComputedStyle(element).
display==="contents";known2.set(element,element.checkVisibility()||lendsContent())}return known2.get(element)}var mayBePerceivable=element=>isLaidOut(
element)||element.matches("input,select,textarea,option");function isPerceivable(element){if(!(element instanceof HTMLOptionElement)&&
isUsable(element))return true;if(element.matches("input,select,textarea,option")&&surfacesOf(element).length>0)return true;
const around2=element.matches("input[type=file]")?parentOf(element):null;return around2!==null&&isShown(around2)&&!isInert(
around2)}var hidesText=(element,style)=>style.display==="none"||style.opacity==="0"&&element.getAnimations().length===0||conceals(
element,style);function isReadable(text){const parent=parentOf(text);if(!parent||parent.matches("option,textarea,noscrip\
t")||!isRendered(parent)||!hasBox(parent))return false;if(parent instanceof HTMLDetailsElement&&!parent.open)return false;
return!closest(parent,up=>hidesText(up,getComputedStyle(up)))}function textOf(element,limit=Infinity,keeps=()=>true){let text="";
const visit=node=>{const style=getComputedStyle(node);if(node!==element&&hidesText(node,style)||node.matches("script,sty\
le,noscript,textarea,iframe,title"))return;const apart=style.display!=="inline"&&style.display!=="contents"||node.localName===
"br"?" ":"";text+=apart;if(node instanceof HTMLSelectElement)text+=[...node.selectedOptions].map(option=>option.label).join(
" ");else if(node.matches("input:is([type=button],[type=submit],[type=reset])"))text+=node.getAttribute("value")??"";else if(style.
contentVisibility!=="hidden"){const closed=node instanceof HTMLDetailsElement&&!node.open;for(const child of childrenOf(
node)){if(text.length>limit)text=text.replace(/\s+/g," ");if(text.length>limit+1)break;if(closed&&child.nodeName!=="SUMM\
ARY")continue;if(child instanceof Element)visit(child);else if(child instanceof Text&&style.visibility==="visible")text+=
keeps(child)?child.data:" "}}text+=apart};visit(element);const folded=fold(text);return folded.length>limit?folded.slice(
0,folded.lastIndexOf(" ",limit)+1).trim():folded}var MAX_DEPTH2=3;var MIN_AREA=100;var withoutFillers=text=>text.replace(/[\u200b\u2060\ufeff]/g,"");var isOrnament=(element,style)=>style.
display==="none"||element.getAttribute("contenteditable")==="false"&&(element.ariaHidden==="true"||style.pointerEvents===
"none");function editorText(editor){const lines=[];let line;const endBlock=()=>{if(line!==void 0)lines.push(line);line=void 0};
const visit=element=>{const style=getComputedStyle(element);if(isOrnament(element,style))return;if(element.localName==="\
br"){lines.push(line??"");line=void 0;return}const isBlock=!style.display.startsWith("inline")&&style.display!=="content\
s";if(isBlock)endBlock();for(const child of childrenOf(element)){if(child instanceof Element)visit(child);if(!(child instanceof
Text))continue;const keepsSpaces=style.whiteSpaceCollapse!=="collapse";const text=keepsSpaces?child.data:child.data.replace(
/[ \t\n\r]+/g," ");if(line!==void 0||keepsSpaces)line=(line??"")+text;else if(text!==" ")line=text.replace(/^ /,"")}if(isBlock)
endBlock()};visit(editor);endBlock();return withoutFillers(lines.join("\n")).replace(/\n$/,"")}var hasCodeFont=element=>/mono|courier|consol|menlo/i.
test(getComputedStyle(element).fontFamily);function areaOf(field){if(!(field instanceof HTMLTextAreaElement))return void 0;
if(!isSpeck(field)&&parentOf(field)?.getBoundingClientRect().height!==0)return void 0;const isArea=up=>{const{width,height}=up.
getBoundingClientRect();return width>=MIN_AREA&&height>=MIN_AREA/5};const area=[...upFrom(parentOf(field))].slice(0,MAX_DEPTH2).
find(isArea);const isCode=area&&(hasCodeFont(area)||hasCodeFont(field)&&field.ariaMultiLine==="true");return isCode&&field.
checkVisibility()?area:void 0}function areaText(area){const runs=[];const walker=document.createTreeWalker(area,NodeFilter.
SHOW_TEXT);while(walker.nextNode()){const text=walker.currentNode;const box=boxOf(text);const isAnnouncement=closest(parentOf(
text),up=>up===area||up.matches("[aria-live]"))!==area;if(box.height>0&&isReadable(text)&&!isAnnouncement)runs.push({text,
box})}if(runs.length===0)return"";const top2=Math.min(...runs.map(run=>run.box.top));const lineHeight=parseFloat(getComputedStyle(
parentOf(runs[0].text)??area).lineHeight)||runs[0].box.height;const lines=[];for(const{text,box}of runs.sort((a,b)=>a.box.
left-b.box.left)){(lines[Math.round((box.top-top2)/lineHeight)]??=[]).push(text.data)}const filled=Array.from(lines,line=>line??
[]);const isNumbered=filled.every(([first],at)=>Number(first)===Number(filled[0][0])+at);return withoutFillers(filled.map(
line=>line.slice(isNumbered?1:0).join("")).join("\n"))}var CHECKABLE=new Set(["checkbox","radio","switch","menuitemcheckbox","menuitemradio"]);var NOT_TEXT="[type=checkbox],[t\
ype=radio],[type=button],[type=submit],[type=reset],[type=image],[type=file]";var BADGE="[class*=badge i],[class*=count \
i],[class*=pill i],[class*=unread i]";var ACTIVE="a[href]:not([href='#'],[href='']),input:not([type=button]),select,text\
area,summary,label,option,[contenteditable],[popovertarget],[commandfor],[draggable=true]";var CLICKS=["click","dblclick",
"mousedown","mouseup","pointerdown","pointerup","focus","focusin"];var numbers=new WeakMap;var elements=new Map;var handles={
base:0};function handleOf(element){if(!numbers.has(element)){numbers.set(element,elements.size+1);elements.set(elements.
size+1,element)}return handles.base+(numbers.get(element)??0)}var elementOf=handle=>elements.get(handle-handles.base);var drifted=new WeakMap;
var isField=element=>element.matches(`textarea,input:not(${NOT_TEXT})`);function fieldOf(element){if(!element.matches("[\
role=combobox],[role=textbox],[role=searchbox],[role=spinbutton]")||isEditor(element))return element;return select(element,
"input:not([type=hidden],[aria-hidden=true]),textarea").find(isField)??element}var isDisabled=element=>element.matches("\
:disabled")||closest(element,up=>ariaOf(up,"aria-disabled")==="true")!==void 0;function checkedOf(element,role){if(element instanceof
HTMLInputElement&&element.matches("[type=checkbox],[type=radio]"))return element.indeterminate?void 0:element.checked;if(element instanceof
HTMLOptionElement)return element.selected;const stated=ariaOf(element,"aria-checked")??ariaOf(element,"aria-selected")??
ariaOf(element,"aria-pressed");if(stated==="mixed")return void 0;return stated===null&&!CHECKABLE.has(role)?void 0:stated===
"true"}function textIn(field){const area=areaOf(field);if(area)return{kind:"editor",value:areaText(area)};return isField(
field)?{kind:"field",value:field.value}:{kind:"editor",value:editorText(field)}}function contentOf(element){if(element instanceof
HTMLSelectElement){const options=[...element.options].map(option=>({label:option.label,value:option.value,selected:option.
selected,disabled:option.matches(":disabled")||option.hidden}));return{kind:standInFor(element)?"other":"select",options,
multiple:element.multiple,value:[...element.selectedOptions].map(option=>option.label).join(", ")}}if(element instanceof
HTMLInputElement&&element.type==="file"){return{kind:"file",multiple:element.multiple,files:[...element.files??[]].map(file=>file.
name)}}const field=fieldOf(element);if(!isField(field)&&!isEditor(field))return{};return{...textIn(field),password:field.
matches("[type=password]"),read_only:field.matches("input[readonly],textarea[readonly],[aria-readonly=true]"),hears_blur:askHooks(
"hearsLeaving",void 0,field)??true}}function isUnwired(element){const submits=element instanceof HTMLButtonElement&&element.
form!==null&&element.type!=="button";return!submits&&!closest(element,up=>up.matches(ACTIVE))&&askHooks("hears",CLICKS,element)===
false}function withoutBadge(element,name){if(!/\d/.test(name))return void 0;const badge=[element,...labelsOf(element)].flatMap(
part=>select(part,BADGE)).find(part=>/^\d{1,4}\+?$/.test(fold(part.textContent??"")));return badge&&nameOf(element,{without:badge}).
name}function describe(element,textLimit){const role=roleOf(element);const{name,transformed}=nameOf(element);return{handle:handleOf(
element),role,name,unstyled_name:transformed?nameOf(element,{styled:false}).name:void 0,unbadged_name:withoutBadge(element,
name),text:textLimit||role==="combobox"?textOf(element,textLimit):void 0,...contentOf(element),checked:checkedOf(element,
role),disabled:isDisabled(element),gone:!element.isConnected,unwired:(role==="button"||role==="link")&&isUnwired(element),
drifts:[...drifted.get(element)??[]].filter(([,inForce])=>inForce()).map(([number])=>number)}}var HOSTS=new Set("article aside blockquote body div footer h1 h2 h3 h4 h5 h6 header main nav p section span".split(" "));
var hasOpenedRoot=false;var mayHideRoot=element=>!element.shadowRoot&&(HOSTS.has(element.localName)||element.localName.includes(
"-"));var listPossibleHosts=()=>roots().flatMap(root2=>[...root2.querySelectorAll("*")].filter(mayHideRoot));function openRoot(_,root2){
if(!(root2 instanceof ShadowRoot))return;Object.defineProperty(root2.host,"shadowRoot",{value:root2,configurable:true});
for(const slot of root2.querySelectorAll("slot")){for(const node of slot.assignedNodes()){const get=()=>slot.assignedNodes().
includes(node)?slot:null;Object.defineProperty(node,"assignedSlot",{get,configurable:true})}}hasOpenedRoot=true;forgetRoots();
askHooks("untracked")}function innerTarget({shadowRoot},event){if(!shadowRoot)return null;const isAtPointer=event instanceof
MouseEvent&&(event.type!=="click"||event.detail>0);const inner=isAtPointer?shadowRoot.elementFromPoint(event.clientX,event.
clientY):shadowRoot.activeElement;return inner?.getRootNode()===shadowRoot?inner:null}function pathOf(event){const path=event.
composedPath();const[first]=path;if(!hasOpenedRoot||!(first instanceof Element))return path;let target=first;for(let inner=innerTarget(
target,event);inner;inner=innerTarget(target,event))target=inner;return[...upFrom(target),document,window]}var MAX_GAP=48;var TOOLBAR_GAP=16;var MAX_LEVELS=6;var MAX_PIECES=400;function gather(node,own,pieces){for(const child of childrenOf(
node)){if(pieces.length>MAX_PIECES)return;if(child instanceof Text){if(/[\p{L}\p{N}]/u.test(child.data)&&isReadable(child))
pieces.push({box:boxOf(child),text:child})}else if(child instanceof Element&&child!==own){if(!CONTROLS.has(roleOf(child)))
gather(child,own,pieces);else if(isShown(child))pieces.push({box:child.getBoundingClientRect()})}}}function withToolbar(element,box){
if(!isEditor(element))return box;for(const up of[...upFrom(element)].slice(0,MAX_LEVELS)){const bar=up.previousElementSibling;
if(!bar||select(bar,"button,[role=button]").length<2)continue;const{top:top2,bottom}=bar.getBoundingClientRect();if(Math.
abs(box.top-bottom)<=TOOLBAR_GAP)return new DOMRect(box.left,top2,box.width,box.bottom-top2)}return box}function nearNode(element){
const own=withToolbar(element,(surfacesOf(element)[0]??parentOf(element)??element).getBoundingClientRect());const inLine=box=>Math.
min(box.bottom,own.bottom)-Math.max(box.top,own.top)>Math.min(box.height,own.height)/3;const gaps={left:box=>inLine(box)&&
box.right<=own.left+4?own.left-box.right:NaN,right:box=>inLine(box)&&box.left>=own.right-4?box.left-own.right:NaN,above:box=>box.
right>own.left&&box.left<own.right&&box.bottom<=own.top+4&&own.top-box.bottom<MAX_GAP?own.top-box.bottom:NaN,over:box=>inLine(
box)&&box.right>own.left&&box.left<own.right?Math.abs(box.left-own.left):NaN};const[before2,after]=getComputedStyle(element).
direction==="rtl"?["right","left"]:["left","right"];const role=roleOf(element);const ticked=role==="checkbox"||role==="r\
adio"||role==="switch";const sides=ticked?[after,"over",before2]:role==="button"||role==="link"?[before2,after]:[before2,
"above","over"];let scope=parentOf(element);for(let level=0;scope&&level<MAX_LEVELS;level+=1,scope=parentOf(scope)){const pieces=[];
gather(scope,element,pieces);for(const side of sides){const onSide=pieces.filter(({box})=>!Number.isNaN(gaps[side](box)));
const[first]=onSide.sort((a,b)=>gaps[side](a.box)-gaps[side](b.box));if(first?.text)return first.text}}return void 0}function nearText(element){
const node=nearNode(element);if(!node)return void 0;let whole;for(let up=parentOf(node);up&&!up.contains(element)&&!up.querySelector(
"input,select,textarea,button");up=parentOf(up)){whole=up;if(up.localName==="label"||getComputedStyle(up).display!=="inl\
ine")break}return whole?.querySelector("p,div,br")===null?textOf(whole):fold(node.data)}var identities=new WeakMap;var isSameRecord=element=>identities.get(element)?.record()??true;var isSame=element=>(identities.
get(element)?.own()??true)&&isSameRecord(element);function keepsWords(element,wanted,shown){const withNeighbours=text=>{
const tokens=[];const lower=text.toLowerCase();const word=wanted.toLowerCase();for(let at=lower.indexOf(word);at>=0;at=lower.
indexOf(word,at+1)){const end=text.indexOf(" ",at+word.length);tokens.push(text.slice(text.lastIndexOf(" ",at)+1,end<0?void 0:
end))}return tokens.length>0?tokens:[text]};const before2=withNeighbours(shown);return()=>{const now=withNeighbours(textOf(
element));return before2.every(tokens=>now.includes(tokens))}}var BOUNDS="tr,li,article,section,form,fieldset,dialog,[role=row],[role=listitem]";var SIBLINGS=12;var MAX_WANTED=500;function holdersOf(elements2,text){
const words=text.split(" ").map(keyOf);const hasWords3=shown=>words.every(word=>keyOf(shown).includes(word));const wrappers=new Set;
const holders=[];for(const element of elements2.toReversed()){if(!wrappers.has(element)&&!hasWords3(textOf(element)))continue;
const own=[...childrenOf(element)].filter(child=>child instanceof Text&&hasWords3(child.data));const alone=!wrappers.has(
element)&&(own.length===0||!element.querySelector("br,hr"));holders.push(...alone?[element]:own.reverse());for(const up of upFrom(
parentOf(element)))wrappers.add(up)}return holders.reverse()}function surroundingsOf(holders,wanted){const aroundWanted=new Set(
wanted.flatMap(element=>[...upFrom(parentOf(element))]));return Map.groupBy(holders,holder=>{const own=holder instanceof
Text?parentOf(holder):holder;return[...upFrom(own)].find(up=>aroundWanted.has(up)||up.matches(BOUNDS))??own})}function hasOwnWords(node,wanted){
if(node instanceof Text)return/[\p{L}\p{N}]/u.test(node.data)&&isReadable(node);if(!(node instanceof Element)||wanted.has(
node)||node.matches("script,style,label"))return false;if(roleOf(node)!=="link"&&CONTROLS.has(roleOf(node)))return false;
if(roleOf(node)==="link"&&node.matches("[class*=btn],[class*=button]"))return false;return[...childrenOf(node)].some(child=>hasOwnWords(
child,wanted))}var partsOf=node=>[...childrenOf(node)].filter(child=>child instanceof Element||child instanceof Text&&child.
data.trim());function shapeOf(node,wanted){const has_words=hasOwnWords(node,wanted);if(!(node instanceof Element))return{
tag:"#text",has_words,rect:boxOf(node).toJSON()};const first=node.firstElementChild;return{tag:node.localName,role:roleOf(
node),class:node.classList[0],first_child:first&&`${first.localName} ${first.getAttribute("class")}`,child_count:node.childElementCount,
rect:node.getBoundingClientRect().toJSON(),has_words}}function layoutOf(root2,holders,candidates2){const inside=candidates2.
filter(element=>holds(root2,parentOf(element)));const wanted=new Set(inside.length>MAX_WANTED?[]:inside);const marked=[...holders,
...wanted,...select(root2,"h1,h2,h3,h4,h5,h6,dt").slice(0,MAX_WANTED)];const onTheWay=new Set(marked.flatMap(node=>[node,
...upFrom(parentOf(node))]));const partsNear=(parent2,kept)=>{const parts=partsOf(parent2);const keeps=parts.map(kept);return parts.
filter((_,at)=>keeps.slice(Math.max(at-SIBLINGS,0),at+SIBLINGS+1).includes(true))};const describe2=node=>{const holder=holders.
find(each=>each===node);return{...shapeOf(node,wanted),handle:node instanceof Element&&(node===root2||wanted.has(node)||
holder)?handleOf(node):void 0,wanted:wanted.has(node),shows:holder&&(holder instanceof Text?fold(rawText(holder)):textOf(
holder)),parts:onTheWay.has(node)?partsNear(node,part=>onTheWay.has(part)).map(describe2):[]}};const parent=parentOf(root2);
const beside=parent?[root2.previousElementSibling,root2.nextElementSibling]:[];return{root:describe2(root2),beside:beside.
flatMap(node=>node?shapeOf(node,wanted):[])}}function keepsDistance(root2,holder,element){const placeIn=node=>{const part=[
node,...upFrom(parentOf(node))].find(up=>parentOf(up)===root2);return part?partsOf(root2).indexOf(part):-1};const distance2=()=>placeIn(
element)-placeIn(holder);const before2=root2.matches(BOUNDS)?void 0:distance2();return()=>holder.isConnected&&(before2===
void 0||distance2()===before2)}var MANY=300;var SAMPLE_TEXT=200;var TEST_ID_ATTRIBUTES=["data-testid","data-test","data-cy"];var NAME_ATTRIBUTES=["titl\
e","alt","value","placeholder"];var originals=new WeakMap;function mayBeNamed(element,key){if(keyOf(rawText(element)).includes(
key))return true;if(keyOf(ariaOf(element,"aria-label")??"").includes(key))return true;if(element.hasAttributes()){if(NAME_ATTRIBUTES.
some(name=>keyOf(element.getAttribute(name)??"").includes(key)))return true;if(referenced(element,"aria-labelledby").length>
0)return true}if(labelsOf(element).some(label=>mayBeNamed(label,key)))return true;return element.firstElementChild!==null&&
element.querySelector("[alt],[aria-label],[aria-labelledby],[aria-hidden],[hidden],[title],input,select")!==null}function quickTestFor(key){
if(roots().length>1||tagsWithInternals().length>0)return()=>true;const spelled=new RegExp(`${[...key.slice(0,64)].join("\
[^a-z0-9]*")}|[^ -~\\s]`,"i");const labelled=labelsByControl();return element=>element.firstElementChild!==null||element.
hasAttributes()||labelled.has(element)||spelled.test(element.textContent??"")}function keyOfMarkup(element){const keys=cached(
"keys of markup",()=>new Map);if(!keys.has(element))keys.set(element,keyOf(element===document.body?shownMarkup(element):
rawText(element)));return keys.get(element)}function mayHold(elements2,text){const parts=text.split(" ").map(keyOf);const holdsAll=key=>parts.
every(part=>key.includes(part));const lacking=new Set;return elements2.filter(element=>{if(element instanceof HTMLInputElement)
return holdsAll(keyOf(element.value));if(element===document.documentElement)return false;const unread=lacking.has(parentOf(
element))||UNSHOWN.includes(element.localName);if(!unread&&holdsAll(keyOfMarkup(element)))return true;lacking.add(element);
return false})}function filterOf(filter,attribute){const{css,test_id}=filter;const attributes=attribute?[attribute]:TEST_ID_ATTRIBUTES;
const byAttribute=name=>`[${CSS.escape(name)}="${CSS.escape(test_id??"")}"]`;const testId=typeof test_id==="string"?attributes.
map(byAttribute).join():void 0;return{...filter,testId,selectors:[css,testId].filter(it=>typeof it==="string")}}function withoutDoubles(found,filter){
if(found.length<2||!filter.roles.some(role=>role==="combobox"||role==="listbox"))return found;return found.filter(element=>{
const standIn=standInFor(element);const hasItsName=it=>!filter.name||nameOf(it).name===nameOf(element).name;return!standIn||
!found.some(it=>it!==element&&(holds(standIn,it)||holds(it,element))&&hasItsName(it))})}function candidates(filter,scopes){
const{selectors=[]}=filter;const selector=selectors[0]??selectorFor(filter.roles);let found=scopes.length===1?select(scopes[0],
selector):[...new Set(scopes.flatMap(scope=>select(scope,selector)))];if(selectors.length>1)found=found.filter(element=>selectors.
every(it=>element.matches(it)));if(filter.text)found=mayHold(found,filter.text);const hasRole=element=>filter.roles.length>
0?filter.roles.includes(roleOf(element)):Boolean(filter.text)||selectors.length>0||!["generic","none"].includes(roleOf(element));
const key=keyOf(filter.name??"");const uncounted=key.replace(/\d+$/,"");const keyFor=element=>key!==uncounted&&element.firstElementChild&&
element.querySelector(BADGE)?uncounted:key;const fits=element=>mayBePerceivable(element)&&hasRole(element)&&(!key||keyOf(
nameOf(element).name).includes(keyFor(element)))&&isPerceivable(element)&&(selectors.length>0||!isInMuteIcon(element));if(key&&
found.length>MANY){const likely=found.filter(quickTestFor(key)).filter(element=>mayBeNamed(element,keyFor(element))&&fits(
element));if(likely.length>0)return likely}if(!filter.limit)return withoutDoubles(found.filter(fits),filter);const sample=[];
for(const element of found)if(sample.length<filter.limit&&fits(element))sample.push(element);return sample}var holdersByLevel=()=>cached(
"holders",()=>new Map);function search(query,outer){const levels=[];query.forEach((filter,depth)=>{const whole=depth===0||
outer[depth-1]?.length>0;const scopes=whole?[document]:levels[depth-1];let found=candidates(filter,scopes);const next2=query[depth+
1];if(next2&&filter.text){const{text}=filter;const holdersIn=it=>holdersOf(mayHold([it,...select(it,"*")],text),text);const holders=isTextAlone(
filter)?surroundingsOf(holdersOf(found,text),candidates(next2,scopes)):new Map(found.filter(nestsItsKind).map(element=>[
element,holdersIn(element)]));if(isTextAlone(filter))found=[...holders.keys()];holdersByLevel().set(found,holders)}levels.
push(found)});return levels}var isTextAlone=filter=>filter.roles.length===0&&!filter.name&&!filter.selectors?.length;var nestsItsKind=element=>select(
element,selectorFor([roleOf(element)])).some(inner=>roleOf(inner)===roleOf(element));function identityOf(element,filter,seen){
const named=typeof filter.name==="string";const matchesSelectors=()=>!filter.testId||element.matches(filter.testId);const hasWords3=filter.
text&&seen.text?keepsWords(element,filter.text,seen.text):()=>true;return()=>element.isConnected&&matchesSelectors()&&(!named||
nameOf(element).name===seen.name)&&(seen.near===void 0||nearText(originals.get(element)??element)===seen.near)&&hasWords3()}
function keepsRecord(root2,holders,element){const tests=holders.slice(0,20).map(holder=>{const[text,isInPlace]=[rawText(
holder),keepsDistance(root2,holder,element)];return()=>rawText(holder)===text&&isInPlace()});return()=>tests.every(test=>test())}
function report(query,levels,outer,{remembers}={remembers:true}){const all=new Set(levels.flat());const scopes=new Map;return levels.
map((level,depth)=>{const filter=query[depth];const holders=holdersByLevel().get(level);const isSurroundings=holders!==void 0&&
isTextAlone(filter);const elements2=level.map(element=>{const limit=filter.limit?SAMPLE_TEXT:Infinity;const described=describe(
element,typeof filter.text==="string"&&!isSurroundings?limit:void 0);const around2=[...upFrom(parentOf(element))].filter(
up=>all.has(up));const wantsNear=filter.near&&(!filter.limit||!described.name&&CONTROLS.has(roleOf(element)));const near=wantsNear?
nearText(originals.get(element)??element):void 0;if(remembers&&!filter.limit){const own=identityOf(element,filter,{...described,
near});const tests=around2.flatMap(up=>scopes.get(up)?.(element)??[]);identities.set(element,{own,record:()=>tests.every(
test=>test())});if(depth+1<levels.length){scopes.set(element,inner=>{const isKept=isSurroundings?keepsRecord(element,holders.
get(element)??[],inner):own;return()=>holds(element,inner)&&isKept()})}}return{...described,near,ancestors:[...around2.map(
handleOf),...outer.flat().reverse()]}});const layouts=[...holders??[]].map(([root2,own])=>layoutOf(root2,own,levels[depth+
1]));return{elements:elements2,layouts}})}var frameIds=new WeakMap;var frameElements=()=>roots().length===1&&window.length===
0?[]:select(document,"iframe,frame,object,embed").filter(frame=>frameIds.has(frame));var UNWRAPPABLE="html,body,tr,td,th,thead,tbody,tfoot,caption,li,dt,dd,option,summary,legend,iframe,[slot]";var MAX_LEVELS2=6;
var MAX_COMPARED=60;var RELATION=/([^\s>+~,]*)\s*([>+~])\s*(?=([^\s>+~,]+))/g;var wrapped=0;function selectorsIn(holder){
try{return[...holder.cssRules].flatMap(rule=>{if(rule instanceof CSSStyleRule)return[rule.selectorText];if(rule instanceof
CSSImportRule)return rule.styleSheet?selectorsIn(rule.styleSheet):[];return rule instanceof CSSGroupingRule?selectorsIn(
rule):[]})}catch{return[]}}function mayFit(element,compound){try{return element?.matches(compound.replace(/(?<!\\):.*/,"")||
"*")??false}catch{return false}}function isTiedByRule(element,selectors){const ties=([,left,combinator,right])=>{const outer=left.
match(/^[\w-]*(?:[.#][\w-]+)?/)?.[0]??"";if(combinator===">")return mayFit(element,right)&&mayFit(element.parentElement,
outer);const followsIt=mayFit(element,outer)&&mayFit(element.nextElementSibling,right);return followsIt||mayFit(element,
right)&&mayFit(element.previousElementSibling,outer)};return selectors.some(selector=>[...selector.matchAll(RELATION)].some(
ties))}function looksOf(elements2){const looks=elements2.map(element=>{const{x,y,width,height}=element.getBoundingClientRect();
const{display,visibility,opacity,position,pointerEvents,zIndex}=getComputedStyle(element);return[[x,y,width,height].map(
Math.round),display,visibility,opacity,position,pointerEvents,zIndex]});return JSON.stringify(looks)}function move(parent,element,before2){
const focus=focused();if("moveBefore"in parent&&typeof parent.moveBefore==="function")parent.moveBefore(element,before2);else
parent.insertBefore(element,before2);if(focus instanceof HTMLElement&&focus!==focused())focus.focus()}function tryToWrap(element,parent){
const[outer,inner]=[0,1].map(depth=>{const container=Object.assign(document.createElement("span"),{id:`drift-${wrapped}-${depth}`,
className:"drift-container"});container.dataset.teachreplayWrap="";container.style.display="contents";return container});
const affected=[element,parent,...parent.children,...element.querySelectorAll("*")].slice(0,MAX_COMPARED);const before2=looksOf(
affected);element.before(outer);outer.append(inner);move(inner,element,null);if(looksOf(affected)===before2)return true;
move(parent,element,outer);outer.remove();return false}function wrap(element){if(wrapped===0)askHooks("tolerateWrapping");
wrapped+=1;element.classList.add(`drift-${wrapped}`);const root2=element.getRootNode();const sheets=[...root2.styleSheets,
...root2.adoptedStyleSheets];const selectors=sheets.flatMap(selectorsIn).filter(selector=>/[>+~]/.test(selector));for(const up of[
...upFrom(element)].slice(0,MAX_LEVELS2)){const parent=up.parentElement;if(!parent||up.getRootNode()!==root2||up.matches(
UNWRAPPABLE)||isTiedByRule(up,selectors))continue;if(tryToWrap(up,parent))break}return()=>true}var delays=new Map;var covers=new Map;var dead=new WeakSet;var decoys=new WeakSet;var isDead=element=>dead.has(element);
function applyDriftTo(event){const path=pathOf(event);const decoy=!event.type.endsWith("over")&&path.some(target=>decoys.
has(target));if(decoy)send("decoy_touched");if(!decoy&&!path.some(target=>dead.has(target)))return;event.preventDefault();
event.stopImmediatePropagation();if(event.type==="change"&&path[0]instanceof HTMLInputElement&&path[0].type==="file")path[0].
value=""}function placeCovers(){for(const[element,sheet]of covers){const{left,top:top2,width,height}=element.getBoundingClientRect();
const box=`left:${left-1}px;top:${top2-1}px;width:${width+2}px;height:${height+2}px`;sheet.style.cssText=element.isConnected?
`position:fixed;z-index:2147483647;background:#888c;${box}`:""}}function labelOf(element){clearCache();return nameOf(element,
{styled:false}).name||(CONTROLS.has(roleOf(element))?nearText(element)??"":textOf(element))}function textsIn(element){const walker=document.
createTreeWalker(element,NodeFilter.SHOW_TEXT);const texts=[];while(walker.nextNode())if(walker.currentNode.nodeValue?.trim())
texts.push(walker.currentNode);return texts}function stateName(element,name){element.removeAttribute("aria-labelledby");
element.setAttribute("aria-label",name)}function rename(element,to){const{name,texts}=nameOf(element);const beside=!name&&
CONTROLS.has(roleOf(element))?nearNode(element):void 0;let nodes=texts;if(!name)nodes=beside?[beside]:textsIn(element);nodes.
forEach((node,at)=>node.data=at===0?to:"");if(element.getAttribute("placeholder")===name)element.setAttribute("placehold\
er",to);if(nodes.length===0&&labelOf(element)!==to)stateName(element,to);if(name&&labelOf(element)!==to)stateName(element,
to);const now=labelOf(element);return()=>name?nameOf(element,{styled:false}).name===now:nodes.every(node=>node.isConnected)&&
(nodes[0]?.data??to)===to}function restyle(element,property,value){const{style}=element;style.setProperty(property,value,
"important");return()=>style.getPropertyValue(property)===value}function copy(element,where){const twin=element.cloneNode(
true);for(const part of[twin,...twin.querySelectorAll("*")]){for(const attribute of["id","name","required","autofocus"])
part.removeAttribute(attribute)}twin.setAttribute("tabindex","-1");if(twin.matches("button,input[type=submit]"))twin.setAttribute(
"type","button");const{name}=nameOf(element);if(name)stateName(twin,name);(element.closest("label")??element)[where](twin);
clearCache();if(!isShown(twin))twin.style.cssText="all:revert!important";return twin}var KINDS={rename,wrap,decorate(element){
const{name}=nameOf(element);const mark2=element.matches("input:not([type=submit],[type=button]),select,textarea")?" *":"\
\u2026";if(!name)return CONTROLS.has(roleOf(element))&&nearNode(element)?rename(element,labelOf(element)+mark2):()=>true;
stateName(element,name+mark2);return()=>element.getAttribute("aria-label")===name+mark2},move(element){const surface=surfacesOf(
element)[0]??element;restyle(surface,"margin-top","24px");restyle(surface,"order","1");return restyle(surface,"margin-in\
line-start","48px")},delay(element,{secs,nanos},number){const until=delays.get(number)??performance.now()+secs*1e3+nanos/
1e6;delays.set(number,until);if(until<=performance.now())return()=>true;const parts=[element,...labelsOf(element)];const[
hidden]=parts.map(part=>restyle(part,"visibility","hidden"));let over=false;setTimeout(()=>{over=true;for(const part of parts)
part.style.removeProperty("visibility");askHooks("discard");send("changed")},until-performance.now());return()=>over||hidden()},
decoy(element){const named=nameOf(element).name!=="";const label=labelOf(element);const twin=copy(element,"before");for(const name of twin.
getAttributeNames())if(/^(class|data-.*)$/.test(name))twin.removeAttribute(name);if(!named)for(const text of textsIn(twin))
text.data=text.data.replace(/[\p{L}\p{N}]+/gu,"$&x");else if(!twin.matches("select,textarea"))textsIn(twin).forEach((text,at)=>text.
data=at===0?`${label} copy`:"");if(named)stateName(twin,`${label} copy`);decoys.add(twin);return()=>twin.isConnected},remove(element){
for(const label of labelsOf(element))if(label.querySelectorAll("input,select,textarea").length<2)restyle(label,"display",
"none");element.setAttribute("disabled","");if(element.matches("[type=file]"))element.setAttribute("type","hidden");return restyle(
element,"display","none")},disable(element){const attribute="disabled"in element?"disabled":"aria-disabled";element.setAttribute(
attribute,"true");return()=>element.hasAttribute(attribute)},cover(element){const host2=document.createElement("div");const root2=host2.
attachShadow({mode:"closed"});for(const surface of surfacesOf(element))covers.set(surface,root2.appendChild(document.createElement(
"div")));(element.closest("dialog:modal,:popover-open")??document.documentElement).append(host2);placeCovers();return()=>host2.
isConnected},duplicate(element,_,number){const twin=copy(element,"after");originals.set(twin,element);mark(twin,number,()=>true);
return()=>twin.isConnected},swap(element,handle,number){const other=elementOf(handle);if(!other)throw new Error("the two\
 fields of a swap must be in the same frame");const own=labelOf(element);const its=labelOf(other);mark(other,number,rename(
other,own));return rename(element,its)},deaden(element){for(const part of[element,...surfacesOf(element)])dead.add(part);
return()=>true}};function mark(element,number,inForce){drifted.set(element,(drifted.get(element)??new Map).set(number,inForce))}
var makeChange=(change,element,number)=>KINDS[change.kind](element,change.with,number);function injectDrift({drift:number,
handle,change}){const element=elementOf(handle);if(!element?.isConnected||drifted.get(element)?.get(number)?.())return;mark(
element,number,makeChange({with:void 0,...change},element,number));askHooks("discard")}var events;addEventListener("invalid",event=>event.isTrusted&&events?.push(event),true);function watchForValidation(kind){
events=kind==="click"||kind==="keys"?[]:void 0}function stoppedField(){const shown=events?.find(event=>event.target===focused()&&
!event.defaultPrevented);return shown?.target}var validationMessage=()=>stoppedField()?.validationMessage??"";var CONTEXT=2;var MAX_PLACES=100;var WORD_GAP=2;var plain=text=>text.normalize("NFC").replace(/[\u00ad\u200b\u200e\u200f\u2060\ufeff]/g,
"");function isDot(element){const{width,height}=element.getBoundingClientRect();if(width>1||height>1)return false;const{
overflow,display}=getComputedStyle(element);return overflow!=="visible"&&display!=="contents"&&!element.matches("html,bo\
dy")}function isOnScreen(text){const parent=parentOf(text);return!parent||!text.data.trim()||!(isOffScreen(parent,boxOf(
text),true)||closest(parent,isDot))}function placesIn(shown,wanted){const places=new Map;for(let at=shown.indexOf(wanted);at>=
0&&places.size<MAX_PLACES;at=shown.indexOf(wanted,at+1)){const end=at+wanted.length;const place2={before:shown.slice(Math.
max(at-CONTEXT,0),at),after:shown.slice(end,end+CONTEXT)};places.set(`${place2.before} ${place2.after}`,place2)}return[...places.
values()]}function runningOn(text,direction){const rectsOf=node=>{const range=new Range;range.selectNodeContents(node);return[
...range.getClientRects()]};const walker=document.createTreeWalker(document.body,NodeFilter.SHOW_TEXT);walker.currentNode=
text;const backwards=direction==="previousNode";let found="";let own=rectsOf(text).at(backwards?0:-1);for(let tries=0;own&&
found.length<CONTEXT&&tries<20&&walker[direction]();tries+=1){const other=walker.currentNode;const box=rectsOf(other).at(
backwards?-1:0);if(!box)continue;const inLine=box.bottom>own.top+own.height/2&&box.top<own.top+own.height/2;const gap=Math.
max(box.left-own.right,own.left-box.right);if(!inLine||Math.abs(gap)>WORD_GAP||!isReadable(other))break;found=backwards?
other.data+found:found+other.data;own=box}return found}var standsAlone=({before:before2,after})=>!/\S$/.test(before2)&&/^(\s|[.!:,]?$|[.!:,]\s)/.
test(after);function occurrencesOf(wanted){if(!document.body||!wanted)return[];return[...placesIn(validationMessage(),wanted),
...occurrencesInBody(wanted)]}function occurrencesInBody(wanted){const{body}=document;const[longest]=wanted.toLowerCase().
split(" ").sort((a,b)=>b.length-a.length);const mentions=text=>plain(text).toLowerCase().includes(longest);const buttons=[
...body.querySelectorAll("input:is([type=button],[type=submit],[type=reset])")];const all=cached("text",()=>plain(shownMarkup(
body)+buttons.map(button=>button.getAttribute("value")).join()).toLowerCase());if(!all.includes(longest))return[];const places=[];
const walker=document.createTreeWalker(body,NodeFilter.SHOW_TEXT);while(places.length<MAX_PLACES&&walker.nextNode()){const text=walker.
currentNode;if(!text.data.includes(wanted)||!isReadable(text)||!isOnScreen(text))continue;const before2=runningOn(text,"\
previousNode").slice(-CONTEXT);places.push(...placesIn(before2+text.data+runningOn(text,"nextNode").slice(0,CONTEXT),wanted));
if(places.some(standsAlone))return places}const mayBePart=data=>mentions(data)||wanted.toLowerCase().includes(fold(data).
toLowerCase());const shown=fold(plain(textOf(body,Infinity,text=>!mayBePart(text.data)||isOnScreen(text))));places.push(
...placesIn(shown,wanted));if(places.length>0||!shown.toLowerCase().includes(wanted.toLowerCase()))return places;return placesIn(
fold(plain(body.innerText)),wanted)}var WATCHED={subtree:true,childList:true,characterData:true,characterDataOldValue:true,attributes:true};var LONGEST_MESSAGE=200;
var MOST_GONE=200;var next=[];var awaited=[];var goneTexts=[];var showing=[];var glimpses=[];var textIn2=nodes=>fold([...nodes].
map(node=>node.textContent).join(""));function exchangeOf({type,target,oldValue,removedNodes,addedNodes}){if(type==="cha\
racterData")return{went:fold(oldValue??""),came:fold(target.nodeValue??"")};return{went:textIn2(removedNodes),came:textIn2(
addedNodes)}}var countFailures=()=>Number(askHooks("failures"));function isTakenBack({glimpse,wasAnswered,failures,replaced},records){
const successors=records.map(exchangeOf).filter(({went,came})=>{return went.includes(glimpse.text)&&went.length<LONGEST_MESSAGE&&
came!==""});if(successors.some(({came})=>awaited.some(text=>came.includes(text))))return false;if(countFailures()>failures||
!wasAnswered&&askHooks("answered"))return true;return successors.some(({came})=>!replaced.includes(came))}var observer=new MutationObserver(
records=>{clearCache();const gone=showing.filter(({glimpse})=>occurrencesOf(glimpse.text).length===0);for(const shown of gone)
shown.glimpse.taken_back=isTakenBack(shown,records);showing=showing.filter(shown=>!gone.includes(shown));const went=records.
slice(-MOST_GONE).map(record=>exchangeOf(record).went);goneTexts=[...goneTexts,...went.filter(text=>text!==""&&text.length<
LONGEST_MESSAGE)].slice(-MOST_GONE);for(const text of awaited){const places=occurrencesOf(text);if(places.length===0)continue;
const glimpse={text,places,taken_back:false};glimpses=[...glimpses.filter(earlier=>earlier.text!==text),glimpse];const wasAnswered=askHooks(
"answered")===true;showing.push({glimpse,wasAnswered,failures:countFailures(),replaced:goneTexts})}const watched2=[...awaited,
...gone.map(({glimpse})=>glimpse.text)];awaited=watched2.filter(text=>!showing.some(({glimpse})=>glimpse.text===text))});
function takeGlimpses(watched2){if(watched2.length>0)next=watched2;return glimpses}var textsThatWent=()=>goneTexts;function watchForGlimpses(){
observer.disconnect();glimpses=[];showing=[];goneTexts=[];awaited=next.filter(text=>occurrencesOf(text).length===0);if(awaited.
length>0)for(const root2 of roots())observer.observe(root2,WATCHED)}var MAX_TEXT=200;var MAX_OF_A_KIND=4;var MAX_LAID_OUT=3e3;var MAX_HANDED_ON=2e5;var NO_MESSAGE="nav,[role=navigation],bu\
tton,select,[role=menu],[role=listbox],script,style";var textBefore;function noteTextBefore(kind){if(kind!=="click"&&kind!==
"keys"&&textBefore!==void 0)return;const isSmall=document.getElementsByTagName("*").length<=MAX_LAID_OUT;const own=isSmall?
document.body?.innerText:document.body?.textContent;textBefore=[own,...roots().map(root2=>root2 instanceof ShadowRoot?root2.
textContent:"")].join(" ");if(window.navigation)window.navigation.addEventListener("navigate",onNavigate);else addEventListener(
"pagehide",handOn,true)}function onNavigate(event){if(!event.destination.sameDocument)handOn()}function handOn(){if(textBefore!==
void 0)send({left_text:textBefore.slice(0,MAX_HANDED_ON).toWellFormed()})}var squeezed=text=>text.replace(/\s+/g,"").toLowerCase();
function alerts(){const all=select(document,"[role=alert],[role=alertdialog],[aria-live=assertive]").filter(isPerceivable);
return all.map(element=>({kind:"alert",text:textOf(element,MAX_TEXT),element}))}function messageOf(field){const ids=field.
getAttribute("aria-errormessage")??field.getAttribute("aria-describedby")??"";const root2=field.getRootNode();const parts=ids.
split(" ").flatMap(id=>root2.getElementById(id)??[]);return fold(parts.filter(isPerceivable).map(part=>textOf(part,MAX_TEXT)).
join(" "))}function complaints(){const stopped=stoppedField();const marked=select(document,"[aria-invalid=true]").filter(
field=>field!==stopped&&isPerceivable(field));const about=(element,text)=>({kind:"invalid",text,field:nameOf(element).name,
element});return[...stopped?[about(stopped,stopped.validationMessage)]:[],...marked.map(it=>about(it,messageOf(it)))]}function lineOf(text){
const parent=parentOf(text);const block=closest(parent,up=>!["inline","contents"].includes(getComputedStyle(up).display))??
parent;const hasOneLine=[...block.children].every(child=>getComputedStyle(child).display.startsWith("inline"));if(hasOneLine)
return{kind:"new",text:textOf(block,MAX_TEXT),element:block};return{kind:"new",text:textOf(parent,MAX_TEXT,other=>other===
text),element:parent}}function newLines(before2,told){const lines=[];let cursor=0;const wasThere=words=>{const at=before2.
indexOf(words,cursor);if(at>=0)cursor=at;return at>=0||before2.includes(words)};const visit=element=>{if(element.matches(
NO_MESSAGE)||told.some(it=>it.element&&holds(it.element,element)))return;for(const child of childrenOf(element)){if(lines.
length>=MAX_OF_A_KIND)return;if(child instanceof Element)visit(child);if(!(child instanceof Text)||wasThere(squeezed(child.
data))||!isReadable(child))continue;const line=lineOf(child);if(line.text&&![...told,...lines].some(it=>it.text.includes(
line.text)))lines.push(line)}};if(document.body)visit(document.body);return lines}function briefTexts(before2){const now=squeezed(
document.body?.textContent??"");const wasBrief=text=>!before2.includes(squeezed(text))&&!now.includes(squeezed(text));const texts=[
...new Set(textsThatWent())].filter(wasBrief).slice(-MAX_OF_A_KIND);return texts.map(text=>({kind:"brief",text}))}function getSaid({
base,left_text}){handles.base=base;const marked=[alerts().filter(({text})=>text),complaints()].flatMap(all=>all.slice(0,
MAX_OF_A_KIND));const known2=textBefore??left_text;const before2=squeezed(known2??"");const news=known2===null||known2===
void 0?[]:[...newLines(before2,marked),...briefTexts(before2)];return[...marked,...news].map(({element,kind,text,field})=>[
{kind,text:text.toWellFormed(),field:field?.toWellFormed()},element?handleOf(element):null])}var CHECKED={click:["pointerdown","mousedown","pointerup","mouseup","click","dblclick","auxclick","contextmenu"],grab:["\
pointerdown","mousedown","dragstart"],hover:["pointerover","pointermove"],drop:["drop","pointerup","mouseup"],keys:["key\
down","keypress","beforeinput"]};var PRESSES=["pointerdown","mousedown"];var MODIFIERS=["Alt","Control","Meta","Shift"];
var MOVES=["pointerover","mouseover","pointerenter","mouseenter","pointermove","mousemove"];var EVENTS=new Set([...Object.
values(CHECKED).flat(),...MOVES,"keyup","input","change"]);var guard;var progress={landed:false,presses:0,stopped:false,
released:false,reacted:false};var pointerCapture;var lastClickPath=[];var dragStart;var focusedField;function setGuard(next2){
guard=next2;progress={landed:next2.alreadyPressed??false,presses:0,stopped:false,released:false,reacted:false};pointerCapture=
void 0;lastClickPath=[];dragStart=void 0;focusedField=void 0}function endGuard(){const reached=guard?progress:null;guard=
void 0;return reached}function stopInput(){progress.stopped=true}function letsTextThrough(field){if(!guard)return true;clearCache();
if(progress.stopped||!guard.allows([...upFrom(field)],!progress.landed)){stopInput();return false}if(!progress.landed)send(
"landed");progress.landed=true;return true}var isGuarding=()=>guard!==void 0;var isStopped=()=>guard!==void 0&&progress.
stopped;var isDragging=()=>dragStart?.defaultPrevented===false;var hasFocusedField=()=>focusedField?.isConnected===true;
function onFocus(event){if(guard?.kind!=="click"||!progress.landed||!event.isTrusted)return;const path=pathOf(event);const[
target]=path;if(target instanceof Element&&isField(target)&&guard.allows(path,false))focusedField=target}function listenForGuard(){
for(const type of EVENTS)addEventListener(type,onInput,true);addEventListener("focus",onFocus,true)}function onInput(event){
if(event.type==="dragstart")dragStart=event;if(event.type==="pointermove")guard?.onMove?.();if(guard?.kind!=="keys"&&event instanceof
KeyboardEvent&&MODIFIERS.includes(event.key))return;const isMove=MOVES.includes(event.type);if(guard&&event.isTrusted&&(!isMove||
guard.kind==="hover")){if(guard.alreadyPressed&&PRESSES.includes(event.type)){event.stopImmediatePropagation();return}if(!letsThrough(
guard,event)){event.preventDefault();event.stopImmediatePropagation();return}if(event.type==="click")lastClickPath=pathOf(
event)}if(!isMove||event.type.endsWith("over"))applyDriftTo(event)}function letsThrough(guard2,event){if(guard2.kind==="\
drop"&&event.type==="click")return false;if(progress.stopped)return false;if(!CHECKED[guard2.kind].includes(event.type)||
isClickFromLabel(event))return true;if(isAsAimed(guard2,event)){noteArrival(event);return true}stopInput();progress.reacted=
progress.landed&&(hasFocusedField()||askHooks("reacted")!==false);return false}function isAsAimed({allows},event){const path=pathOf(
event);const[target]=path;if(event instanceof PointerEvent&&target instanceof Element&&target.hasPointerCapture(event.pointerId)){
pointerCapture=target}clearCache();if(progress.landed&&target===pointerCapture)return true;return allows(path,!progress.
landed)}function completesClick(event){const isMiddle=event instanceof MouseEvent&&event.button===1;return event.type===
"click"||event.type==="contextmenu"||event.type==="auxclick"&&isMiddle}function noteArrival(event){if(!progress.landed)send(
"landed");if(completesClick(event))send("clicked");progress.landed=true;if(event.type==="pointerdown")progress.presses+=
1;if(event.type==="pointerup")progress.released=true;if(guard?.kind==="hover")guard=void 0}function isClickFromLabel(event){
const[target]=pathOf(event);return event.type==="click"&&lastClickPath.some(it=>it instanceof HTMLLabelElement&&it.control===
target)}var isRunning=animation=>animation.playState==="running"&&animation.timeline===document.timeline;function timeLeft(animation){
if(!isRunning(animation))return Infinity;const{endTime}=animation.effect?.getComputedTiming()??{};return Number(endTime??
0)-Number(animation.currentTime)}var LONG=5e3;var isLong=animation=>Number(animation.effect?.getComputedTiming().endTime??
0)>LONG;var willEnd=(animation,longest=Infinity)=>timeLeft(animation)<longest;var CONTENT=["aria-valuenow","aria-valuetext","aria-checked","src","href","d","points","fill"];var LEAST_MOVE=3;var STILLNESS=100;
var LONGEST_RETURN=1500;var drag;function onTouched(event){const node=event.composedPath()[0];const element=node instanceof
ShadowRoot?node.host:node instanceof Element?node:parentOf(node);if(!drag||!element)return;drag.touched.add(element);drag.
lastTouch=performance.now()}function noteBeforeDrag(source2){drag={source:source2,before:new Map,pixels:new Map,touched:new Set,
lastTouch:0};stateOf(document.documentElement,drag.before);for(const{element,takesRoom}of drag.before.values()){const pixels=takesRoom?
pixelsOf(element):void 0;if(pixels!==void 0)drag.pixels.set(element,pixels)}addEventListener(`${CHANNEL}-touched`,onTouched,
true)}function forgetDrag(){drag=void 0}function notePlace(place2){if(!drag)return;drag.place=place2;drag.view=viewOf(drag)}
function viewOf({source:source2,place:place2}){if(!source2||source2!==place2)return"";const scrolls2=[...upFrom(source2)].
map(up=>`${up.scrollLeft} ${up.scrollTop}`);const isText=source2.childElementCount===0||source2 instanceof HTMLElement&&
source2.isContentEditable;return`${scrolls2} ${isText||source2.matches("p")?getSelection():""}`}function pixelsOf(element){
try{return element instanceof HTMLCanvasElement?element.toDataURL():void 0}catch{return void 0}}function contentOf2(element){
const{value,checked,style}=element;const attributes=CONTENT.map(name=>element.getAttribute(name));return[element.localName,
value,checked,style?.backgroundColor,...attributes].join()}function boxInParent(element){const{left,top:top2,width,height}=element.
getBoundingClientRect();const parent=parentOf(element);if(!parent)return[0,0,width,height];const isFixed=element instanceof
HTMLElement&&!element.offsetParent&&getComputedStyle(element).position==="fixed";if(isFixed||width+height===0)return[left,
top2,width,height];const outer=parent.getBoundingClientRect();const{scrollLeft,scrollTop}=parent===document.scrollingElement?
{scrollLeft:0,scrollTop:0}:parent;return[left-outer.left+scrollLeft,top2-outer.top+scrollTop,width,height]}function stateOf(element,all){
const children=[];for(const child of childrenOf(element)){if(child instanceof Text&&fold(child.data)!=="")children.push(
fold(child.data));if(child instanceof Element)children.push(stateOf(child,all))}const box=boxInParent(element);const[,,width,
height]=box;const state2={element,attributes:[...element.attributes].map(({name,value})=>`${name}=${value}`).join(),content:contentOf2(
element),marks:[...element.classList,...element.ariaSelected==="true"?["is selected"]:[]],box,takesRoom:width>1&&height>
1||element instanceof SVGElement&&width+height>1||children.some(it=>typeof it!=="string"&&it.takesRoom),children};all?.set(
element,state2);return state2}function isOutOfSight(state2){if(typeof state2==="string")return false;const[,,width,height]=state2.
box;return width>0&&height>0&&!isShown(state2.element)}function roomOfChildren({children}){const elements2=children.filter(
child=>typeof child!=="string");return new Map(elements2.map(({element,takesRoom})=>[element,takesRoom]))}function looksAlike(drag3,old,now,inDepth){
if(old.content!==now.content)return false;if(inDepth&&old.box.some((length,at)=>Math.abs(length-now.box[at])>=LEAST_MOVE))
return false;const isNew=it=>typeof it!=="string"&&!drag3.before.has(it.element);const[oldRoom,newRoom]=[old,now].map(roomOfChildren);
const counts=child=>{if(typeof child==="string")return true;const isSteady=oldRoom.get(child.element)!==false&&newRoom.get(
child.element)!==false;return child.takesRoom&&(inDepth||isSteady)&&!(isNew(child)&&isOutOfSight(child))};const oldChildren=old.
children.filter(counts);const children=now.children.filter(counts);if(children.length!==oldChildren.length)return false;
return children.every((child,at)=>{const oldChild=oldChildren[at];if(typeof child==="string"||typeof oldChild==="string")
return child===oldChild;if(child.element===oldChild.element)return!inDepth||looksAlike(drag3,oldChild,child,true);return isNew(
child)&&looksAlike(drag3,oldChild,child,true)})}function hasGainedMark({source:source2,place:place2},old,{element,marks}){
if(element.matches("html,body"))return false;if(source2&&(holds(element,source2)||holds(source2,element)&&source2!==place2))
return false;return marks.some(mark2=>!old.marks.includes(mark2))}function hasChanged(drag3,element){const old=drag3.before.
get(element);if(!old||!element.isConnected)return false;const now=stateOf(element);if(old.takesRoom!==now.takesRoom)return!isOutOfSight(
now);if(!now.takesRoom||isOutOfSight(now))return false;if(element instanceof HTMLCanvasElement){const pixels=pixelsOf(element);
if(pixels===void 0||pixels!==drag3.pixels.get(element))return true}const isRestyled=old.attributes!==now.attributes&&!element.
matches("html,body");return hasGainedMark(drag3,old,now)||!looksAlike(drag3,old,now,isRestyled)}function isReturning(drag3,{
shortTimer,quietFor}){const now=performance.now();drag3.ended??=now;if(now-drag3.ended>LONGEST_RETURN)return false;if(shortTimer||
(quietFor??Infinity)<STILLNESS&&now-drag3.lastTouch<STILLNESS)return true;const animations=roots().flatMap(root2=>root2.
getAnimations());return animations.some(animation=>willEnd(animation,LONGEST_RETURN))}function keepNetEffect(status){if(!drag)
return;const latest2=drag;if(isReturning(latest2,status)){status.changed=false;status.quietFor=0;return}const viewHasChanged=latest2.
view!==void 0&&latest2.view!==viewOf(latest2);status.changed=viewHasChanged||[...latest2.touched].some(element=>hasChanged(
latest2,element))}var before;var latestElement;var fileInput;function noteFileInput(input){fileInput=input}var keepsFiles=()=>Boolean(fileInput?.
isConnected&&fileInput.files?.length);function place(){const field=focused();const selection=getSelection();const caret=[
field?.selectionStart,field?.selectionEnd,selection?.toString().length,selection?.focusOffset];return[...caret,scrollY].
join()}function markStart(kind,element){endGuard();fileInput=void 0;askHooks("begin",kind,element);watchForValidation(kind);
watchForGlimpses();noteTextBefore(kind);if(kind==="drag")noteBeforeDrag(element);else forgetDrag();before={kind,focus:focused(),
place:kind==="keys"?place():""}}function hasMovedFocus(){const focus=focused();if(before?.kind==="keys")return focus!==before.
focus||place()!==before.place;if(before?.kind!=="click")return false;if(hasFocusedField())return true;if(!focus)return false;
if(!isField(focus)&&!isEditor(focus)&&!focus.matches("select"))return false;if(focus!==before.focus)return true;return latestElement!==
void 0&&holds(latestElement,focus)&&!isDead(latestElement)}function elementToActOn(handle){const element=elementOf(handle);
latestElement=element;return element?.isConnected&&isSame(element)&&isPerceivable(element)?element:void 0}function rowWordOf(element){
const row=element.closest("tr,li,[role=row],[role=listitem]");return row?textOf(row,200).split(" ")[0]:""}var PLACES_IN_BOX=[[.5,.5],[.25,.5],[.75,.5],[.5,.2],[.5,.8],[.05,.5],[.95,.5]];var MOVING=/^(transform|translate|scale|rotate|top|left|right|bottom|inset|margin|width|height|max)/;
var SCROLLS=[[void 0,void 0],["center","center"],["end","center"],["start","center"],["center","end"],["center","start"]];
var MAX_BOXES=6;function movesBox({effect}){const frames=effect instanceof KeyframeEffect?effect.getKeyframes():[];return frames.
some(frame=>Object.keys(frame).some(property=>MOVING.test(property)))}var isMoving=element=>[...upFrom(element)].flatMap(
up=>up.getAnimations()).some(animation=>willEnd(animation)&&movesBox(animation));function otherControl(element,surface,hit){
if(element instanceof HTMLSelectElement&&surface!==element){const button=closest(hit,up=>up===surface||roleOf(up)==="but\
ton"&&!up.ariaHasPopup);return button===surface?void 0:button}const inner=closest(hit,up=>up===surface||up!==element&&CONTROLS.
has(roleOf(up)));if(!inner||inner===surface||!holds(surface,inner))return void 0;const same=textOf(inner)===textOf(surface)&&
[nameOf(inner).name,""].includes(nameOf(element).name);return same?void 0:inner}function isDecorationOf(field,hit){if(labelsOf(
field).some(label=>holds(label,hit)))return true;const tallest=field.getBoundingClientRect().height+40;const around2=[...upFrom(
parentOf(field))].slice(0,3).find(up=>holds(up,hit));return around2!==void 0&&!around2.matches("html,body")&&around2.getBoundingClientRect().
height<=tallest}var coveredBy=cover=>({covered:{role:roleOf(cover),tag:cover.localName,label:nameOf(cover).name||textOf(
cover,40)}});var isInBox=({x,y},box)=>x>=box.left&&x<=box.right&&y>=box.top&&y<=box.bottom;function*pointsIn(surface){const content2=new Range;
content2.selectNodeContents(surface);for(const box of[...surface.getClientRects(),...content2.getClientRects()].slice(0,
MAX_BOXES)){const left=Math.max(box.left,0);const top2=Math.max(box.top,0);const width=Math.min(box.right,innerWidth)-left;
const height=Math.min(box.bottom,innerHeight)-top2;if(width<1||height<1)continue;for(const[across,down]of PLACES_IN_BOX)
yield{x:left+width*across,y:top2+height*down}}}function pointAt({left,top:top2,width,height},{across,down}){const offset=(share,length)=>length<
2?length/2:Math.min(Math.max(share*length,.5),length-1);return{x:left+offset(across,width),y:top2+offset(down,height)}}function scrollToPoint(element,at,block){
const share={start:.25,center:.5,end:.75}[block];for(const up of upFrom(parentOf(element))){const box=element.getBoundingClientRect();
const view=up===document.scrollingElement?new DOMRect(0,0,innerWidth,innerHeight):up.getBoundingClientRect();const{x,y}=pointAt(
box,at);const left=box.width>view.width?x-view.left-view.width/2:0;const top2=box.height>view.height?y-view.top-view.height*
share:0;up.scrollBy({left,top:top2,behavior:"instant"})}}function isClipped(element,point){const clips=up=>!up.matches("\
html,body")&&getComputedStyle(up).overflow!=="visible";return closest(parentOf(element),up=>clips(up)&&!isInBox(point,up.
getBoundingClientRect()))!==void 0}function isSlottedText(surface,hit,{x,y}){if(!hit.shadowRoot?.contains(surface))return false;
return hit.shadowRoot.elementsFromPoint(x,y).some(it=>it!==hit&&holds(hit,it)&&holds(surface,it))}function aimAt(element,{
anyPart,at,forKeys,mayMove,seesThrough}){let blocked="out_of_view";for(const surface of surfacesOf(element)){if(!mayMove&&
isMoving(surface))return{blocked:"moving"};for(const[block,inline]of SCROLLS){if(block)surface.scrollIntoView({block,inline,
behavior:"instant"});if(block&&at)scrollToPoint(surface,at,block);placeCovers();for(const point of at?[pointAt(surface.getBoundingClientRect(),
at)]:pointsIn(surface)){const hit=elementAt(point.x,point.y);if(!hit)continue;const isInside=holds(surface,hit);const other=isInside&&
!anyPart&&!forKeys?otherControl(element,surface,hit):void 0;const reaches=isInside?!other:isSlottedText(surface,hit,point);
if(reaches||forKeys&&isDecorationOf(element,hit))return{point,surface};if(seesThrough?.(hit)&&!isClipped(surface,point))
return{point,surface};blocked=holds(hit,surface)?"ignores_pointer":coveredBy(other??hit)}}}return{blocked}}function aimThrough(frame,inner){
let blocked="out_of_view";for(const hasScrolled2 of[false,true]){const box=frame.getBoundingClientRect();const{paddingLeft,
paddingTop}=getComputedStyle(frame);const scale=box.width/frame.offsetWidth;const x=box.left+(frame.clientLeft+parseFloat(
paddingLeft)+inner.x)*scale;const y=box.top+(frame.clientTop+parseFloat(paddingTop)+inner.y)*scale;const hit=elementAt(x,
y);if(hit===frame)return isMoving(frame)?{blocked:"moving"}:{point:{x,y}};if(hit)blocked=coveredBy(hit);if(hasScrolled2)
break;frame.scrollIntoView({block:"center",inline:"center",behavior:"instant"});scrollBy({top:frame.getBoundingClientRect().
top+y-box.top-innerHeight/2,behavior:"instant"})}return{blocked}}var SAMPLE=200;function surroundingText(element){const own=textOf(element,SAMPLE);let inner=element;for(const up of upFrom(
parentOf(element))){if(textOf(up,SAMPLE)!==own){const twins=[...up.children].filter(it=>it.localName===inner.localName&&
textOf(it,SAMPLE)===own);if(twins.length>1)return inner.previousElementSibling?textOf(inner.previousElementSibling,SAMPLE):
"";return textOf(up,SAMPLE,text=>!element.contains(text))}inner=up}return""}var ownPrint=element=>`${element.localName} ${nameOf(
element).name} ${textOf(element,SAMPLE)}`;function rebuiltTest(element){const{localName,textContent}=element;const print=ownPrint(
element);const surroundings=surroundingText(element);const lookalikes=()=>select(document,CSS.escape(localName)).filter(
it=>it.textContent===textContent);const isUnique=lookalikes().length===1;return other=>{if(ownPrint(other)!==print)return false;
if(isUnique||surroundingText(other)===surroundings)return true;const words=surroundingText(other).split(" ");const keepsItsWords=surroundings.
split(" ").every(word=>words.includes(word));return keepsItsWords&&!lookalikes().some(it=>surroundingText(it)===surroundings)}}var INTERRUPTIONS=["dialog","alertdialog","alert"];var BACKDROP=.9;var PUSHES=3;var HAIRLINE=2;var source;var sourceBox;
var older=new WeakSet;var drop;function isHairline(element){const{width,height}=element.getBoundingClientRect();return Math.
min(width,height)<=HAIRLINE}function reachDrop({place:handle,at,dragged}){const place2=elementToActOn(handle);if(!place2)
return"stale";const aim=aimAt(place2,{anyPart:true,at,seesThrough:isHairline});if("blocked"in aim)return aim;source=elementOf(
dragged);older=new WeakSet(select(document,"*"));drop=void 0;return{ready:aim.point}}function noteGrab(surface){sourceBox=
surface.getBoundingClientRect()}function aimWithinSource(place2,at){if(place2!==source||!sourceBox||!at)return void 0;const point=pointAt(
sourceBox,at);const isInView3=elementAt(point.x,point.y)!==null&&!isClipped(place2,point);return isInView3?{point}:void 0}
function prepareDrop({place:handle,at}){if(drop&&isOverPlace(drop))return{ready:drop.point};const place2=source?.isConnected&&
elementOf(handle)===source?source:elementToActOn(handle);if(!place2)return"stale";const seesThrough=hit=>isPartOfDrag(hit,
place2)||holds(hit,place2)||isHairline(hit);const aim=aimWithinSource(place2,at)??aimAt(place2,{anyPart:true,at,mayMove:true,
seesThrough});if("blocked"in aim)return aim;const interruption=interruptionAt(aim.point,place2);if(interruption)return{blocked:coveredBy(
interruption)};const aimed={place:place2,isRebuilt:rebuiltTest(place2),point:aim.point,boxes:new Map([...upFrom(place2)].
map(up=>[up,up.getBoundingClientRect()])),latestBox:place2.getBoundingClientRect(),pushes:0};drop=aimed;notePlace(place2);
setGuard({kind:"drop",allows:(_,isFirst)=>!isFirst||isOverPlace(aimed),onMove:()=>countPush(aimed)});return{ready:aim.point}}
function cancelDrag(){stopInput();const cancel={bubbles:true,composed:true,pointerId:1,pointerType:"mouse",isPrimary:true};
(source?.isConnected?source:document).dispatchEvent(new PointerEvent("pointercancel",cancel))}var distance=(before2,after)=>Math.
hypot(after.left-before2.left,after.top-before2.top);function countPush(drop2){const box=drop2.place.getBoundingClientRect();
if(distance(drop2.latestBox,box)>=1&&!isMoving(drop2.place))drop2.pushes+=1;drop2.latestBox=box}function interrupts(element){
if(INTERRUPTIONS.includes(roleOf(element)))return true;const{width,height}=element.getBoundingClientRect();const{backgroundColor,
opacity}=getComputedStyle(element);const isClear=/^rgba\(.*, 0\)$/.test(backgroundColor)||Number(opacity)<.05;return!isClear&&
width*height>=BACKDROP*innerWidth*innerHeight}function interruptionAt({x,y},place2){const hit=elementAt(x,y);if(!hit||holds(
place2,hit)||source&&holds(source,hit))return void 0;return closest(hit,up=>!holds(up,place2)&&!(source&&holds(up,source))&&
interrupts(up))}function isPartOfDrag(element,place2){if(source&&holds(source,element))return true;if(holds(element,place2))
return false;if(source&&holds(element,source))return true;const floats=up=>!holds(up,place2)&&["fixed","absolute"].includes(
getComputedStyle(up).position);if(closest(element,up=>floats(up)&&(!older.has(up)||textOf(up,40)==="")))return true;if(older.
has(element))return false;const text=textOf(element,200);return text===""||source!==void 0&&text.includes(textOf(source,
200))&&textOf(source)!==""}function isOverPlace(drop2){const{place:place2,point}=drop2;if(place2===source)return!interruptionAt(
point,place2);if(place2.isConnected&&(!isSame(place2)||interruptionAt(point,place2)))return false;if(place2.isConnected&&
isInBox(point,place2.getBoundingClientRect()))return true;if(drop2.pushes>=PUSHES)return true;const root2=[...drop2.boxes.
keys()].find(up=>up.isConnected)?.getRootNode()??document;const stack=root2.elementsFromPoint(point.x,point.y);if(!place2.
isConnected&&stack.some(it=>!older.has(it)&&drop2.isRebuilt(it)))return true;const ground=stack.find(it=>drop2.boxes.has(
it)||!isPartOfDrag(it,place2));return ground!==void 0&&hasMadeRoom(drop2,ground)}function hasMadeRoom({place:place2,boxes},list){
const listBox=boxes.get(list);if(!listBox||distance(listBox,list.getBoundingClientRect())>=1)return false;if(!place2.checkVisibility())
return list===[...boxes.keys()][1];const item=closest(place2,up=>parentOf(up)===list);const itemBox=item&&boxes.get(item);
if(!item||!itemBox)return false;return isMoving(item)||distance(itemBox,item.getBoundingClientRect())>=Math.min(itemBox.
width,itemBox.height)/2}var FRAME_EVENTS=["scroll","scrollend","resize","animationstart","animationiteration","animationend","animationcancel","\
transitionrun","transitionstart","transitionend","transitioncancel","finish"];var FRAME_TIMEOUT=100;var WITH_HANDLER=FRAME_EVENTS.map(type=>`[on${type}]`).join();var nextFrame=()=>new Promise(done=>{
requestAnimationFrame(()=>done(true));setTimeout(()=>done(false),FRAME_TIMEOUT)});var usesFrames=()=>askHooks("usesFrame\
s")||roots().some(root2=>root2.querySelector(WITH_HANDLER));var PICKED_INPUTS="input:is([type=date],[type=time],[type=datetime-local],[type=month],[type=week],[type=color],[type=ra\
nge])";var MAX_BOX=6;var MAX_INSERTED_LINES=20;var SUGGESTING="[role=combobox],[role=searchbox],[type=search],[aria-auto\
complete]:not([aria-autocomplete=none])";var TYPING_EVENTS=["keydown","keypress","keyup","beforeinput","input","textInpu\
t"];function reach({handle}){const element=elementToActOn(handle);if(!element)return"stale";const aim=aimAt(element,{forKeys:true});
return"blocked"in aim?aim:{ready:aim.point}}function focusOn(handle,kind){const element=elementToActOn(handle);if(!element)
return{failure:"stale"};const aim=aimAt(element,{forKeys:true});if("blocked"in aim)return{failure:aim};const field=fieldOf(
element);markStart(kind,field);field.focus({preventScroll:true});if(holds(field,focused()))return{element,field};return{
failure:field.isConnected?{blocked:"ignores_focus"}:"stale"}}function announceChange(element){element.dispatchEvent(new Event(
"input",{bubbles:true,composed:true}));element.dispatchEvent(new Event("change",{bubbles:true}))}var isNextBox=(field,other)=>[
field,other].every(box=>box instanceof HTMLInputElement&&box.maxLength>0&&box.maxLength<=MAX_BOX)&&[...upFrom(field)].slice(
1,4).some(up=>holds(up,other));function guardKeys(element,field,runsOn=false){const{name}=nameOf(element);const rowWord=rowWordOf(
element);const keepsName=()=>{const before2=name.replace(/\d/g,"");const now=nameOf(element).name.replace(/\d/g,"");return now.
includes(before2)||before2.includes(now)};const isRebuilt=other=>other instanceof Element&&isField(other)&&name!==""&&nameOf(
other).name===name&&rowWordOf(other)===rowWord;const allows=(path,isFirst)=>{if(isFirst)return path.includes(field)&&isSame(
element)&&!isDisabled(element);if(runsOn&&!path.includes(field)&&isNextBox(field,path[0]))return true;if(!element.isConnected)
return isRebuilt(path[0]);return path.includes(field)&&isSameRecord(element)&&keepsName()};setGuard({kind:"keys",allows})}
function moveBeside(slider,value){if(slider.type!=="range"||slider.step==="any"||!askHooks("hears",["keydown","keyup"],slider))
return;const was=slider.value;slider.value=value;const goal=slider.valueAsNumber;const goesUp=goal>Number(was);if(goal!==
Number(value)||goal===Number(was))return;slider.stepUp(goesUp?-1:1);slider.dispatchEvent(new Event("input",{bubbles:true,
composed:true}));return goesUp?"ArrowUp":"ArrowDown"}function setPicked({handle,value,unless_held}){const element=elementOf(
handle);const input=element&&fieldOf(element);if(input instanceof HTMLInputElement&&!(unless_held&&input.valueAsNumber===
Number(value))){input.value=value;announceChange(input)}return"done"}function prepareFill({handle,value}){const focus=focusOn(
handle,"text");if("failure"in focus)return focus.failure;const{element,field}=focus;if(field instanceof HTMLInputElement&&
field.matches(PICKED_INPUTS)){if(isDead(field))return"done";const last_key=moveBeside(field,value);if(!last_key)return setPicked(
{handle,value});guardKeys(element,field);return{ready:{filled:false,by_keys:true,hears_paste:false,last_key,lines_set:0}}}
if(isField(field))field.select();else getSelection()?.selectAllChildren(field);const filled=isField(field)?field.value!==
""||field.validity.badInput:field.innerText.trim()!=="";const isDrawn=areaOf(field)!==void 0;if(!filled&&!isDrawn&&value===
"")return"done";guardKeys(element,field);const canBeTyped=isField(field)||!value.includes("\n");const hears=types=>askHooks(
"hears",types,field)??true;const isEditing=isDrawn||!isField(field);const by_keys=canBeTyped&&hears(TYPING_EVENTS);if(isField(
field)&&!isDrawn&&!isDead(field)){const lines_set=setFirstLines(field,value);if(value!==""&&!(by_keys&&wantsKeys(field,value))){
if(!letsTextThrough(field))return"stale";lastInserted=value;if(by_keys)send("filled_at_once");if(document.execCommand("i\
nsertText",false,linesOf(value).slice(lines_set).join("\n")))return"done"}if(lines_set>0)return{ready:{filled:false,by_keys,
hears_paste:false,lines_set}}}return{ready:{filled:filled||isDrawn,by_keys,hears_paste:isEditing&&hears(["paste"]),lines_set:0}}}
var lastInserted;var wantsKeys=(field,value)=>value===lastInserted||field.matches(SUGGESTING)||askHooks("needsKeys",void 0,
field)!==false;function setFirstLines(field,value){const lines=linesOf(value);if(!(field instanceof HTMLTextAreaElement)||
field.maxLength>=0||lines.length<=MAX_INSERTED_LINES)return 0;if(!letsTextThrough(field))return 0;const first=lines.slice(
0,lines.at(-1)===""?-2:-1);field.value=`${first.join("\n")}
`;return first.length}var linesOf=text=>text.split(/\r?\n/);function insertText({text}){const field=focused();if(!field||
!letsTextThrough(field)||isDead(field))return;const about={inputType:"insertText",data:text,bubbles:true,cancelable:true,
composed:true};if(field.dispatchEvent(new InputEvent("beforeinput",about)))document.execCommand("insertText",false,text)}
function asParagraphs(text){const paragraphs=linesOf(text).map(line=>{const paragraph=document.createElement("p");paragraph.
style.whiteSpace="pre-wrap";paragraph.append(line||document.createElement("br"));return paragraph.outerHTML});return paragraphs.
join("")}async function paste({handle,text}){await nextFrame();const editor=elementOf(handle);const field=focused();if(!editor||
!field||!holds(editor,field)||isDead(editor))return true;const clipboardData=new DataTransfer;const event=new ClipboardEvent(
"paste",{clipboardData,bubbles:true,cancelable:true,composed:true});event.clipboardData?.setData("text/plain",text);if(text.
includes("\n"))event.clipboardData?.setData("text/html",asParagraphs(text));return!field.dispatchEvent(event)}function putCaretAtEnd(field){
if(isField(field)&&field.selectionStart!==null){field.setSelectionRange(field.value.length,field.value.length)}else if(isField(
field)&&field.matches("[type=email],[type=number]")){const{value}=field;field.value="";field.value=value}else if(field instanceof
HTMLElement&&field.isContentEditable){getSelection()?.selectAllChildren(field);getSelection()?.collapseToEnd()}}function prepareKeys({
handle,is_text}){const hadFocus=focused();const focus=focusOn(handle,"keys");if("failure"in focus)return focus.failure;if(is_text&&
hadFocus!==focus.field)putCaretAtEnd(focus.field);markStart("keys",focus.field);guardKeys(focus.element,focus.field,is_text);
return{ready:null}}var halfSelected;var takesArrowKeys=list=>!list.multiple&&list.size<2&&getComputedStyle(list).appearance!==
"base-select"&&!navigator.platform.startsWith("Mac");function prepareSelect({handle,indexes,by_key}){const focus=focusOn(
handle,"text");if("failure"in focus)return focus.failure;const list=focus.field;const options=[...list.options];if(isDead(
list)||options.every((option,at)=>option.selected===indexes.includes(at)))return"done";const[wanted]=indexes;const beside=[
wanted-1,wanted+1].find(at=>options[at]&&!options[at].matches(":disabled"));const isHeard=askHooks("hears",["change",...TYPING_EVENTS],
list)!==false;if(by_key&&isHeard&&takesArrowKeys(list)&&beside!==void 0&&getComputedStyle(options[wanted]).display!=="no\
ne"){halfSelected={list,was:list.selectedIndex,beside};list.selectedIndex=beside;guardKeys(list,list);return{ready:beside<
wanted?"ArrowDown":"ArrowUp"}}for(const[at,option]of options.entries())option.selected=indexes.includes(at);announceChange(
list);return"done"}function undoSelect(){if(!halfSelected)return false;const{list,was,beside}=halfSelected;if(list.selectedIndex!==
beside)return false;list.selectedIndex=was;return true}function prepareUpload({handle}){const input=elementToActOn(handle);
if(input)markStart("text",input);return input}var AS_BY_POINTER={preventScroll:true,focusVisible:false};function blur({handle,
towards}){const element=elementOf(handle);const focus=focused();if(element&&focus instanceof HTMLElement&&holds(element,
focus)){markStart("text",focus);const next2=towards?elementOf(towards):void 0;if(next2 instanceof HTMLElement)next2.focus(
AS_BY_POINTER);if(focused()===focus)focus.blur()}return"done"}var SHARES=[.5,.25,.75,.1,.9,.02,.98];var drag2;var awaitsChooser=false;var isFileInput=target=>target instanceof HTMLInputElement&&
target.type==="file"&&!target.disabled;function prepareChooser(){awaitsChooser=true}function prepareFileDrop({handle}){const zone=elementToActOn(
handle);if(!zone)return"stale";const aim=aimAt(zone,{anyPart:true});if("blocked"in aim)return aim;markStart("click",zone);
let hasArrived=false;const isOnZone=path=>{if(!path.includes(aim.surface))return hasArrived&&path[0]instanceof Element&&
holds(path[0],aim.surface);hasArrived||=isSame(zone);return hasArrived};drag2={isOnZone};setGuard({kind:"drop",allows:isOnZone});
return{ready:aim.point}}function barePointOf(zone){const{left,top:top2,width,height}=zone.getBoundingClientRect();const children=[
...zone.children].map(child=>child.getBoundingClientRect());const points=SHARES.map(share=>({x:left+width*share,y:top2+height/
2}));return points.find(({x,y})=>!children.some(it=>x>=it.left&&x<=it.right&&y>=it.top&&y<=it.bottom))}function checkFileDrag({
is_last}){const over=drag2?.over;const isOnZone=over!==void 0&&drag2?.isOnZone(over.path);const hasTakenOver=isOnZone&&over.
event.type==="dragenter"&&over.path[0]instanceof Element;const barePoint=hasTakenOver&&!is_last?barePointOf(over.path[0]):
void 0;if(barePoint)return{ready:barePoint};if(isOnZone&&(over.event.defaultPrevented||isFileInput(over.path[0])))return{
ready:null};if(is_last)drag2=void 0;return isOnZone?{blocked:"ignores_files"}:"stale"}function endFileDrop(){const{over,
readsBefore}=drag2??{};drag2=void 0;if(readsBefore===void 0)return false;return isFileInput(over?.path[0])||askHooks("fi\
leReads")!==readsBefore}function cancelAtEnd(drop2){const cancel=event=>{if(event===drop2&&(event.cancelBubble||event.currentTarget===
window))event.preventDefault()};for(const target of drop2.composedPath())target.addEventListener("drop",cancel,{once:true})}
function onDrag(event){if(!drag2||!event.isTrusted)return;const path=event.composedPath();clearCache();drag2.isOnZone(path);
if(event.type!=="drop")drag2.over={event,path};if(event.type!=="drop")return;drag2.readsBefore=askHooks("fileReads");if(!isFileInput(
path[0]))cancelAtEnd(event)}function onInput2(event){const[input]=event.composedPath();if(!awaitsChooser||!event.isTrusted)
return;awaitsChooser=false;if(!isFileInput(input))return;markStart("text",input);noteFileInput(input)}function listenForFiles(){
for(const type of["dragenter","dragover","drop"])addEventListener(type,onDrag,true);addEventListener("input",onInput2,true)}var ownText;var isCatching=false;var caught=null;function catchPaste(){isCatching=true;caught=null}function takePaste(){
isCatching=false;return caught}function onKeyOrPaste(event){if(!isCatching||!event.isTrusted)return;event.stopImmediatePropagation();
if(!(event instanceof ClipboardEvent))return;event.preventDefault();caught=event.clipboardData?.getData("text/plain")??null}
function pasteOnly({text}){ownText=text}function onPaste(event){if(ownText===void 0||!event.isTrusted)return;if(ownText&&
fold(event.clipboardData?.getData("text/plain")??"")===fold(ownText))return;event.preventDefault();event.stopImmediatePropagation();
if(!ownText)return;const clipboardData=new DataTransfer;clipboardData.setData("text/plain",ownText);const own=new ClipboardEvent(
"paste",{clipboardData,bubbles:true,cancelable:true,composed:true});if((focused()??document).dispatchEvent(own))document.
execCommand("insertText",false,ownText)}function selectedText(){const field=focused();const isField2=field instanceof HTMLInputElement||
field instanceof HTMLTextAreaElement;if(isField2&&field.type==="password")return"";const inField=isField2&&field.value.slice(
field.selectionStart??0,field.selectionEnd??0);return inField||`${getSelection()}`}function noteCopiedText(text){if(text)
send({copied_text:text.toWellFormed()})}function onCopy(event){send("copied");if(!event.isTrusted)return;const selected=selectedText();
const afterThePage=seen=>{const isLast=seen===event&&(event.currentTarget===window||event.cancelBubble);if(isLast)noteCopiedText(
event.defaultPrevented?event.clipboardData?.getData("text/plain"):selected)};for(const target of event.composedPath())target.
addEventListener(event.type,afterThePage,{once:true})}function onScriptCopy(event){const text=event.detail;if(text)noteCopiedText(
text);else send("copied")}function listenForClipboard(){for(const type of["keydown","keyup","paste"])addEventListener(type,
onKeyOrPaste,true);addEventListener("paste",onPaste,true);addEventListener("copy",onCopy,true);addEventListener("cut",onCopy,
true);addEventListener(`${CHANNEL}-copied`,onScriptCopy,true)}var ACTION_KINDS={click:"click",double_click:"click",grab:"drag",hover:"hover"};var REBUILT_DEPTH=6;var latestAim;function preparePointer(call){
const{handle,at,purpose,already_pressed}=call;const element=elementToActOn(handle);if(!element)return"stale";const aim=aimAt(
element,{anyPart:takesAnyPart(call),at});if("blocked"in aim)return aim;if(!already_pressed)markStart(ACTION_KINDS[purpose],
element);latestAim=aim;if(purpose==="grab")noteGrab(aim.surface);setGuard({kind:purpose==="double_click"?"click":purpose,
allows:pointerTest(element,aim.surface,call),alreadyPressed:already_pressed});return{ready:aim.point}}var takesAnyPart=({
purpose,at})=>purpose==="hover"||Boolean(at);function pointerTest(element,surface,call){const replaces=call.purpose==="d\
ouble_click"?rebuiltTest(surface):()=>false;const isRebuilt=other=>other instanceof Element&&replaces(other);const surroundings=call.
is_held?surroundingText(element):void 0;const onlyShowsHold=()=>call.is_held&&isSameRecord(element)&&surroundingText(element)===
surroundings;const takesNoSecondClick=()=>call.purpose==="double_click"&&element.matches(":disabled");return(path,isFirst)=>{
if(!isFirst&&!element.isConnected)return path.slice(0,REBUILT_DEPTH).some(isRebuilt);if(!path.includes(surface))return false;
if(!isFirst)return isSame(element)||onlyShowsHold()||takesNoSecondClick();if(!isSame(element)||call.purpose!=="hover"&&isDisabled(
element))return false;return takesAnyPart(call)||!otherControl(element,surface,path[0])}}function stopIfSlipped({handle}){
const element=elementOf(handle);if(element?.isConnected&&latestAim){const isUnderPointer=isInBox(latestAim.point,latestAim.
surface.getBoundingClientRect());if(!isSame(element)||!isUnderPointer)stopInput()}return isStopped()}function pointThroughFrame({
frame,point,guarded}){const frameElement=frameElements().find(element=>frameIds.get(element)===frame);if(!frameElement)return"\
stale";const aim=aimThrough(frameElement,point);if("blocked"in aim)return aim;if(guarded)setGuard({kind:"click",allows:()=>false});
return{ready:aim.point}}var BEGINNINGS=[["pointerdown","click"],["keydown","keys"],["beforeinput","text"]];function followGuest(){for(const[type,
kind]of BEGINNINGS){const begin=event=>{const[element]=pathOf(event);if(!event.isTrusted||!(element instanceof Element))
return;askHooks("begin",kind,element);send("guest_acted")};addEventListener(type,begin,true)}}var MAX_REPORTED=10;var BUTTONS="button,summary,a,[role=button],[role=menuitem]";function openerOf(container){const owners=select(
document,"[aria-controls],[popovertarget]");const owns=it=>[...referenced(it,"aria-controls"),...referenced(it,"popovert\
arget")].includes(container);const summary=container.matches("details")?select(container,"summary")[0]:void 0;const label=referenced(
container,"aria-labelledby").find(it=>it.matches(`${BUTTONS},[role=tab]`));const before2=container.previousElementSibling;
const looksLikeMenu=roleOf(container)==="menu"||isFloating(container)||before2?.hasAttribute("aria-expanded");const neighbour=looksLikeMenu&&
before2?.matches(BUTTONS)?before2:void 0;return[owners.find(owns),summary,label,neighbour].find(it=>it&&isPerceivable(it))}
function findHidden({filter}){const key=keyOf(filter.name??filter.text??"");if(!key||filter.css)return[];const wordsOf=it=>it.
getAttribute("aria-label")??(nameOf(it).name||rawText(it).trim());const fits=it=>(filter.roles.length===0?it.childElementCount===
0:filter.roles.includes(roleOf(it)))&&keyOf(wordsOf(it)).includes(key);const found=select(document.body??document,selectorFor(
filter.roles)).filter(fits);const hidden=found.filter(element=>!isPerceivable(element)).slice(0,MAX_REPORTED);return hidden.
map(element=>{const isClosed=up=>!isShown(up)||up.matches("details:not([open])");const opener=[...upFrom(element)].filter(
isClosed).map(openerOf).find(Boolean);const dialog=modal();const isBehind=dialog&&!holds(dialog,element)&&!closest(element,
isClosed);return{element:{...describe(element),name:wordsOf(element),text:wordsOf(element)},opener:opener&&describe(opener,
80),dialog:isBehind?describe(dialog):void 0}})}var DESCRIBING=/^(title|alt|aria-description|data-.*(title|tooltip|tip|confirm).*)$/;var MARKUP=/^(class|id|href|xlink:href|src|formaction|icon|name|data-(icon|lucide|method|action|testid)|hx-.*)$/;
var LABELS="a[href],button,[role=button],[role=tab],[role=menuitem]";var MAX_TEXT2=2e3;function getHints({handle}){const element=elementOf(
handle);if(!element)return{};const parts=[element,...select(element,"*").slice(0,20)];const attributes=parts.flatMap(part=>[
...part.attributes]);const valuesOf2=names=>attributes.filter(({name})=>names.test(name)).map(it=>it.value);const described=referenced(
element,"aria-describedby").map(other=>other.textContent??"");const{form}=element;const submits=control=>control.type===
"submit";const button=isField(element)?[...form?.elements??[]].find(submits):void 0;const dialog=closest(element,up=>roleOf(
up).endsWith("dialog"));const isAsked=text=>!closest(parentOf(text),up=>up.matches(LABELS));return{descriptions:[...valuesOf2(
DESCRIBING),...described,textOf(element,80)],markup:[...valuesOf2(MARKUP),submits(element)?form?.getAttribute("action")??
"":""],submits:button&&nameOf(button).name,dialog:dialog&&`${nameOf(dialog).name} ${textOf(dialog,MAX_TEXT2,isAsked)}`}}var MAX_PARTS=3e3;var MAX_TEXT3=300;var CROSS=/^[×✕✖✗⨯x]$/iu;var numberIn=text=>text?.trim()&&Number.isFinite(Number(
text))?Number(text):void 0;function numberBeside(element){if(roleOf(element)!=="slider"||element instanceof HTMLInputElement)
return void 0;const rail=element.parentElement;for(const beside of[rail?.nextElementSibling,rail?.previousElementSibling]){
const shown=beside instanceof HTMLInputElement?beside.value:beside&&textOf(beside,MAX_TEXT3);const number=numberIn(shown??
null);if(number!==void 0)return number}return void 0}function describePart(element){const input=element instanceof HTMLInputElement?
element:void 0;const told=numberIn(ariaOf(element,"aria-valuenow")??(input?.role==="spinbutton"?input.value:null));const lines=element instanceof
HTMLElement?element.innerText.split("\n").filter(line=>line.trim()):[];return{element:describe(element,MAX_TEXT3),first_line:lines.
length>1?fold(lines[0]):void 0,input_type:input?.type??"",placeholder:element.getAttribute("placeholder")??ariaOf(element,
"aria-placeholder")??"",max_length:input&&input.maxLength>0?input.maxLength:void 0,number:told??numberBeside(element),tells_number:told!==
void 0,expanded:ariaOf(element,"aria-expanded")==="true",focused:holds(element,focused())}}function describeWithoutPopups(control,popups){
const element=describe(control,MAX_TEXT3);const inner=popups.filter(popup=>popup!==control&&holds(control,popup));const isInPopup2=part=>inner.
some(popup=>holds(popup,part));if(inner.length>0)element.text=textOf(control,MAX_TEXT3,text=>!isInPopup2(text.parentElement));
const field=fieldOf(control);if(field!==control&&(isInPopup2(field)||!isRendered(field)))element.value=void 0;return{...describePart(
control),element}}var childElements=element=>[...childrenOf(element)].filter(child=>child instanceof Element);function isRunOfText(element){
if(select(element,"input,select,button,a[href],[role]").length>0)return false;const children=childElements(element).filter(
child=>textOf(child,MAX_TEXT3)!=="");if(hasOwnText(element))return true;return children.length>1&&children.every(child=>getComputedStyle(
child).display==="inline")}var isSign=element=>getComputedStyle(element).cursor==="pointer"&&textOf(element,MAX_TEXT3)===
"";function partsOf2(popup){const parts=[];const visit=element=>{if(parts.length>=MAX_PARTS)return;const role=roleOf(element);
const isControl=CONTROLS.has(role)&&(role!=="listbox"||element instanceof HTMLSelectElement);if(isControl&&element!==popup){
if(isPerceivable(element))parts.push(element);for(const group of childElements(element).filter(it=>roleOf(it)==="group"))
visit(group)}else if(isRendered(element)){const isLeaf=isRunOfText(element)||isSign(element);if((isLeaf||hasOwnText(element))&&
isPerceivable(element))parts.push(element);if(!isLeaf)childElements(element).forEach(visit)}};visit(popup);return parts.
map(element=>{const text=textOf(element,MAX_TEXT3);if(!isField(element))identities.set(element,{own:()=>textOf(element,MAX_TEXT3)===
text,record:()=>true});return describePart(element)})}function fieldsIn(frame,control){const all=select(frame,"input,tex\
tarea,[role=spinbutton],[contenteditable]");const takesKeys=it=>isField(it)||isEditor(it)||roleOf(it)==="spinbutton";return all.
filter(it=>it!==control&&takesKeys(it)&&isPerceivable(it)).map(describePart)}function removerOf(run,frame){const around2=[
...upFrom(run)].slice(0,3);const inFrame=around2.filter(up=>up!==frame&&holds(frame,up)&&select(up,"input,textarea").length===
0);const chip=inFrame.find(isPainted);const isRemover=it=>{const text=textOf(it,MAX_TEXT3);return!holds(it,run)&&(CROSS.
test(text)||text===""||it.matches("button"))&&isShown(it)};const remover=chip&&select(chip,"*").findLast(isRemover);return remover&&
([...upFrom(remover)].find(up=>up!==chip&&holds(chip,up)&&isButton(up))??remover)}var isButton=element=>roleOf(element)===
"button";function shownIn(frame,control,popups){const apart=[...popups,...labelsOf(control)];const shown=[];const visit=element=>{
if(apart.includes(element)||element.matches("select,textarea,legend,[aria-live]")||!isRendered(element))return;if(!hasOwnText(
element)){childElements(element).forEach(visit);return}if(isSpeck(element)||!isShown(element))return;const isOwn=text2=>{
const inButton=[...upFrom(text2.parentElement)].some(up=>up!==element&&holds(element,up)&&isButton(up));return!inButton&&
!CROSS.test(text2.data.trim())&&!apart.some(it=>holds(it,text2.parentElement))};const text=textOf(element,MAX_TEXT3,isOwn);
const remover=removerOf(element,frame);if(text)shown.push({text,remover:remover&&handleOf(remover)})};visit(frame);return shown}var LISTS="[role=listbox],[role=menu],[role=tree],[role=dialog],:popover-open";var OPEN_LISTS=["listbox","radiogroup","t\
ree","menu"];var OWNING=["aria-controls","aria-owns","popovertarget"];var PROBE_DISTANCES=[8,24,60];function layerOf(element,control){
let layer;for(const up of upFrom(element)){if(holds(up,control))break;const{width,height}=up.getBoundingClientRect();const isBackdrop=width>=
innerWidth-20&&height>=innerHeight-20;if(isBackdrop)return layer??(up===element?void 0:element);if(isFloating(up)&&width>
0&&height>0)layer=up}return layer}var ownedBy=element=>OWNING.flatMap(attribute=>referenced(element,attribute));function probeAround(frame){
const{left,right,top:top2,bottom}=frame.getBoundingClientRect();const hits=[];for(const x of[left+12,(left+right)/2,right-
12]){for(const distance2 of PROBE_DISTANCES)hits.push(elementAt(x,bottom+distance2),elementAt(x,top2-distance2))}return hits.
filter(hit=>hit!==null)}function followersOf(frame){const followers=[...upFrom(frame)].slice(0,2).map(up=>up.nextElementSibling);
const isList=it=>it.matches("ul,ol")||it.childElementCount>1;return followers.filter(it=>it!==null).filter(it=>isFloating(
it)||isList(it)&&!hasField(it))}var hasField=element=>select(element,"input,select,textarea,button,[role=combobox]").length>
0;function isAnothers(popup,frame){const owners=select(document,"[aria-controls],[aria-owns]").filter(it=>!holds(frame,it)&&
!holds(it,frame));return owners.some(owner=>!holds(popup,owner)&&ownedBy(owner).some(owned=>holds(popup,owned)))}function popupsOf(control,frame){
const isOpenList=OPEN_LISTS.includes(roleOf(control))&&!(control instanceof HTMLSelectElement);const holdsChoices=roleOf(
control)==="group"&&select(control,"[type=radio],[type=checkbox]").length>0;const popups=new Map;if(isOpenList||holdsChoices)
popups.set(control,{element:control,named:true,floats:false});const add=(part,named)=>{const layer=layerOf(part,frame);const element=layer??
part;if(popups.has(element)||holds(element,control)||!isShown(element))return;if(named||!isAnothers(element,frame))popups.
set(element,{element,named,floats:layer!==void 0})};for(const part of[control,frame,...select(frame,"[aria-controls],[ar\
ia-owns]")]){for(const owned of ownedBy(part))if(!isChosenPart(owned,frame))add(owned,true)}for(const list of select(document,
LISTS)){if(!isChosenPart(list,frame))add(list,holds(control,list))}for(const hit of probeAround(frame))if(layerOf(hit,frame))
add(hit,false);for(const follower of followersOf(frame))add(follower,false);const all=[...popups.values()];const isInner=popup=>all.
some(it=>it!==popup&&holds(it.element,popup.element));const outermost=all.filter(popup=>popup.named||!isInner(popup));for(const{
element,floats}of outermost)if(floats&&isOnTop2(element))overlays.add(element);return outermost}function isChosenPart(element,frame){
if(!holds(frame,element)||closest(element,up=>up===frame||isFloating(up))!==frame)return false;const firstLine=frame.getBoundingClientRect().
top+20;return element.getBoundingClientRect().top<firstLine}function isOnTop2(element){const{left,top:top2,width,height}=element.
getBoundingClientRect();return holds(element,elementAt(left+width/2,top2+height/2))}var MONTHS=Array.from({length:12},(_,month)=>new Date(2001,month,15));var months;function monthNames(){const page=document.
documentElement.lang.match(/^[a-z]{2,3}\b/i)?.[0];const languages=new Set(["en",navigator.language,page??"en"]);const lengths=[
"long","short"];const formats=[...languages].flatMap(it=>lengths.map(month=>new Intl.DateTimeFormat(it,{month})));return MONTHS.
map(month=>formats.map(format=>format.format(month).toLowerCase().replace(/\.$/,"")))}function isMoving2(popup){return popup.
getAnimations({subtree:true}).some(animation=>willEnd(animation))}function describeWidget(question){const control=elementOf(
question.control);if(!control)return void 0;if(!control.isConnected)return{control:describePart(control)};const other=question.
other?elementOf(question.other)??null:null;const frame=frameOf(control);const open=popupsOf(control,frame);const popups=open.
map(({element,named,floats})=>({handle:handleOf(element),named,floats,moving:isMoving2(element),multiple:[element,...select(
element,"[role]")].some(it=>it.ariaMultiSelectable==="true"),holds_other:holds(element,other),parts:question.other?[]:partsOf2(
element)}));const opensList2=control.matches("select,[role=combobox]");const popupElements=open.map(popup=>popup.element);
return{control:describeWithoutPopups(control,popupElements),fields:fieldsIn(opensList2?frame:control,control),shown:shownIn(
frame,control,popupElements),popups,month_names:question.other?[]:months??=monthNames()}}var WITHOUT_HOOKS={request:Infinity,ownRequest:Infinity,owesReaction:false,ownTimer:Infinity,shortTimer:false,nextTimer:Infinity,
nextFreshTimer:Infinity,quietFor:0,stillFor:0,changed:false,requested:false};function isParsed(){if(document.readyState!==
"interactive")return document.readyState==="complete";const[timing]=performance.getEntriesByType("navigation");return timing?.
domContentLoadedEventEnd!==0}var runningAnimations=()=>roots().flatMap(root2=>root2.getAnimations().filter(isRunning));async function letQueuedWorkRun(){
const remains={animations:[],isFrameLate:false};if(usesFrames()){remains.animations=runningAnimations();const hasRendered=await nextFrame();
remains.isFrameLate=!hasRendered&&window===top&&!document.hidden}await new Promise(done=>{const{port1,port2}=new MessageChannel;
port1.onmessage=done;port2.postMessage(0)});return remains}function work(){const status=askHooks("status")??{...WITHOUT_HOOKS};
if(document.readyState!=="complete"){status.request=Math.min(status.request,performance.now());status.quietFor=0}return status}
function activity(remains){const status=work();const due=[...delays.values()].map(until=>until-performance.now()).filter(
left=>left>-FRAME_TIMEOUT);if(remains){for(const animation of[...remains.animations,...runningAnimations()]){status.quietFor=
0;if(isLong(animation)&&!askHooks("hasActed"))continue;due.push(isRunning(animation)?timeLeft(animation):0)}const playing=roots().
some(root2=>[...root2.querySelectorAll("video,audio")].some(media=>!media.paused));if(playing||remains.isFrameLate||document.
querySelector("meta[http-equiv=refresh i]"))status.quietFor=0}const soonest=Math.max(0,due.reduce((a,b)=>Math.min(a,b),Infinity));
status.nextTimer=Math.min(status.nextTimer,soonest);status.nextFreshTimer=Math.min(status.nextFreshTimer,soonest);status.
quietFor=Math.min(status.quietFor,status.nextTimer);status.changed||=hasMovedFocus()||keepsFiles();keepNetEffect(status);
return status}function isMoot({moot_while_busy}){if(!moot_while_busy)return false;const{shortTimer,request}=work();return shortTimer||
request<moot_while_busy}async function takeLook({look,base,outer,test_id_attribute}){endGuard();placeCovers();if(!isParsed())
return"unread";if(isMoot(look))return{busy:work()};const remains=look.thorough?await letQueuedWorkRun():void 0;if(remains&&
isMoot(look))return{busy:work()};clearCache();handles.base=base;const queries=look.queries.map(query=>query.map(level=>filterOf(
level,test_id_attribute)));const found=queries.map((query,at)=>search(query,outer[at]??[]));const frames=frameElements().
map(frame=>{if(frame instanceof HTMLIFrameElement&&frame.loading==="lazy"&&isPerceivable(frame)){frame.loading="eager";askHooks(
"discard")}const precedes=element=>!(element.compareDocumentPosition(frame)&Node.DOCUMENT_POSITION_PRECEDING);return{id:frameIds.
get(frame)??"",shown:isPerceivable(frame),outer:found.map((levels,at)=>levels.map((level,depth)=>[...outer[at]?.[depth]??
[],...level.filter(up=>holds(up,frame)).map(handleOf)])),after:found.map(levels=>levels.map(level=>level.filter(precedes).
length))}});const seen={url:location.href,found:found.map((levels,at)=>report(queries[at],levels,outer[at]??[])),elements:look.
handles.map(elementOf).map(element=>element?describe(element,Infinity):null),occurrences:look.texts.map(occurrencesOf),glimpses:takeGlimpses(
look.watched),widget:look.widget&&describeWidget(look.widget),frames,status:activity(remains)};return{seen}}var undos=[];var listed=[];function addPieces(element,pieces){if(UNSHOWN.includes(element.localName))return pieces;const isField2=element instanceof
HTMLInputElement||element instanceof HTMLTextAreaElement;if(isField2)pieces.push({node:element,element,text:element.value||
element.placeholder});const shownBy=element.closest("select")??element;for(const node of isField2?[]:childrenOf(element)){
if(node instanceof Element)addPieces(node,pieces);else if(node instanceof Text)pieces.push({node,element:shownBy,text:node.
data})}return pieces}var allPieces=()=>addPieces(document.documentElement,[]).filter(({text})=>text.trim());function listTexts(){
listed=allPieces();return listed.map(({text})=>text.toWellFormed())}function elementsToBlank(picked){const harmless=new Map(
listed.map(({node,text})=>[node,text]));for(const at of picked)harmless.delete(listed[at]?.node);listed=[];const doubtful=allPieces().
filter(({node,text})=>harmless.get(node)!==text);return new Set(doubtful.map(({element})=>element))}function isInView2(element){
const{top:top2,bottom}=element.getBoundingClientRect();return top2>=0&&bottom<=innerHeight}function prepareScreenshot({outline,
hidden}){const show=(element,frame)=>{const target=element;const old=target.style.cssText;for(const[property,value]of Object.
entries(frame))target.style.setProperty(property,`${value}`,"important");undos.push(()=>target.style.cssText=old)};const outlined=outline.
flatMap(handle=>elementOf(handle)??[]).flatMap(element=>surfacesOf(element).slice(0,1));outlined[0]?.scrollIntoView({block:isInView2(
outlined[0])?"nearest":"center",inline:"nearest",behavior:"instant"});for(const element of outlined)show(element,{outline:"\
3px solid #e11d48","outline-offset":"2px"});for(const element of hidden?elementsToBlank(hidden):[])show(element,{"-webki\
t-text-security":"disc"});askHooks("discard")}function endScreenshot(){for(const undo of undos.reverse())undo();undos=[];
askHooks("discard")}var SECRET_FIELDS="[type=password],[autocomplete~=current-password],[autocomplete~=cc-number],[autocomplete~=cc-csc],[au\
tocomplete~=one-time-code]";var secretFields=new WeakSet;var secretKeys=new Set;var keysOf=element=>[element.id,element.
getAttribute("name")??""].filter(Boolean);function noteSecretFields(){for(const field of select(document,SECRET_FIELDS)){
secretFields.add(field);for(const key of keysOf(field))secretKeys.add(key)}}function isSecretField(element){const isSuccessor=element.
matches("input")&&keysOf(element).some(key=>secretKeys.has(key));if(element.matches(SECRET_FIELDS)||isSuccessor)secretFields.
add(element);return secretFields.has(element)}var TELLING=/^(name|title|aria-label|alt|placeholder|href|value|col-id|data-[a-z-]+)$/;var STATE=/(^|[-_])(active|hover(ed)?|focus(ed|visible)?|selected|open|closed|checked|pressed|drag\w*|lifted|highlight\w*|expanded|collapsed|visible|hidden|state|index|changed|dirty|loading|current)($|[-_])/i;
var MAX_VALUE=60;var MAX_CLASSES=4;var isWritten=word=>word!==""&&word.length<=MAX_VALUE&&!/\d|:|[A-Z][a-z]?[A-Z]/.test(
word);var idSelectors=({id})=>isWritten(id)&&!/^_|«/.test(id)?[`#${CSS.escape(id)}`]:[];var classSelectors=element=>[...element.
classList].filter(name=>isWritten(name)&&!STATE.test(name)).slice(0,MAX_CLASSES).map(name=>`.${CSS.escape(name)}`);function attributeSelectors(element){
const isTelling=({name,value})=>TELLING.test(name)&&!STATE.test(name)&&isWritten(value)&&value!=="#"&&!/["\\\n]/.test(value);
const attributes=[...element.attributes].filter(isTelling);const typed=element.matches("input:not([type=checkbox],[type=\
radio],[type=submit],[type=button])");return attributes.filter(({name})=>name!=="value"||!typed).map(({name,value})=>`[${name}\
="${value}"]`)}function iconSelectors(element){const icons=element.childElementCount<=2?select(element,"svg,use,i,img,sp\
an").slice(0,3):[];const selectors=icons.flatMap(icon=>[...classSelectors(icon).reverse(),...attributeSelectors(icon)]);
return selectors.map(icon=>`${CSS.escape(element.localName)}:has(${icon})`)}function selectorsOf(element){const tag=CSS.
escape(element.localName);const classes=classSelectors(element);const all=[...idSelectors(element),...attributeSelectors(
element),...classes,...iconSelectors(element)];if(classes.length>1)all.push(classes.join(""));if(element instanceof HTMLTableCellElement)
all.push(`${tag}:nth-child(${element.cellIndex+1})`);if(!element.matches("input"))all.push(tag);return[...new Set(all)]}var DESCRIBING2=/^(title|alt|placeholder|aria-(label|description|placeholder)|data-.*(title|tooltip|tip|label).*)$/;var IDENTIFYING=/^(id|name|data-(action|command|cmd|name|key|field|test|testid|cy|(bs-)?target|modal))$/;
var ICON=/^(src|href|xlink:href|icon|data-(icon|lucide|feather|testid))$/;var MAX_PARTS2=8;var MAX_WORDS=120;function valuesOf(elements2,names){
const attributes=elements2.flatMap(element=>[...element.attributes]);const values=attributes.filter(({name})=>names.test(
name)).map(({value})=>fold(value));return values.filter(value=>value&&value.length<=MAX_WORDS)}var tagOf=element=>element instanceof
HTMLInputElement?`input:${element.type}`:element.localName;var testIdOf=(element,attribute)=>(attribute?[attribute]:TEST_ID_ATTRIBUTES).
map(name=>element.getAttribute(name)??"").find(Boolean);function neighboursOf2(element){const own=rawText(element).trim().
length;const known2=cached("neighbours",()=>new Map);const around2=closest(parentOf(element),up=>known2.has(up)||rawText(
up).trim().length>own);if(!around2)return"";if(!known2.has(around2))known2.set(around2,textOf(around2,2*MAX_WORDS));return known2.
get(around2)}function isInLayer(element){const known2=cached("layers",()=>new Map);if(!known2.has(element)){const parent=parentOf(
element);const{position,zIndex}=getComputedStyle(element);const isLayer=position==="fixed"||position==="absolute"&&Number(
zIndex)>=10;known2.set(element,isLayer||roleOf(element).endsWith("dialog")||parent!==null&&isInLayer(parent))}return known2.
get(element)}function opensSomething(element){const expanded=ariaOf(element,"aria-expanded");if(expanded!==null)return expanded===
"false";if(roleOf(element)==="tab")return ariaOf(element,"aria-selected")!=="true";if(element.matches("details:not([open\
]) > summary,[popovertarget],[commandfor],[aria-controls]"))return true;const toggles=element.getAttributeNames().some(name=>/^data-.*toggle$/.
test(name));return toggles||(ariaOf(element,"aria-haspopup")??"false")!=="false"}function traitsOf(element,testIdAttribute){
const parts=select(element,":not(option,path,g)").slice(0,MAX_PARTS2);const control=element;const form=control.form instanceof
HTMLFormElement?control.form:element.closest("form");const submits=form!==null&&element.matches("button,input")&&["submi\
t","image"].includes(control.type);const leadsTo=element.getAttribute("href")??(submits?form.getAttribute("action"):null);
const box=element.getBoundingClientRect();const wrappers=[...upFrom(parentOf(element))].slice(0,1).filter(up=>up.childElementCount===
1||up.shadowRoot);const described=[...referenced(element,"aria-describedby"),...select(element,"svg > title")];const fileName=address=>address.
split("?")[0].split("/").at(-1)??"";return{tag:tagOf(element),descriptions:[...valuesOf([element,...parts,...wrappers],DESCRIBING2),
...described.map(other=>fold(rawText(other)).slice(0,MAX_WORDS))],identifiers:valuesOf([element,...wrappers.filter(up=>up.
shadowRoot)],IDENTIFYING),classes:[...[element,...parts].flatMap(it=>[...it.classList]),...valuesOf(parts,ICON).map(fileName)],
address:leadsTo!==null&&URL.canParse(leadsTo,document.baseURI)?new URL(leadsTo,document.baseURI).href:void 0,test_id:testIdOf(
element,testIdAttribute),selectors:selectorsOf(element),neighbours:neighboursOf2(element),x:Math.round(box.left+box.width/
2+scrollX),y:Math.round(box.top+box.height/2+scrollY),form:form?handleOf(form):void 0,submits,opens:opensSomething(element),
floats:isInLayer(element),required:element.matches(":required,input:invalid,[aria-required=true],[aria-invalid=true]"),focused:focused()===
element}}function getTraits({handle,test_id_attribute}){const element=elementOf(handle);return element?traitsOf(element,
test_id_attribute):{}}var SAMPLE2=3;function plainName(element){const{unbadged_name,unstyled_name,name}=describe(element);return fold(unbadged_name??
unstyled_name??name)}var filterWith=keys=>({roles:[],near:false,...keys});function hasWords(text,words){const isInsideWord=at=>at>
0&&/^[\p{Lu}\p{Ll}\d]{2}/u.test(text.slice(at-1,at+1));for(let at=text.indexOf(words);at>=0;at=text.indexOf(words,at+1)){
if(!isInsideWord(at)&&!isInsideWord(at+words.length))return true}return false}function hasSameWords({name,text},other){if(name&&
keyOf(plainName(other))!==keyOf(name))return false;return!text||hasWords(textOf(other),text)}function sampleOf(found,element,filter){
const counts=new Map([...upFrom(element)].map(up=>[up,0]));return found.filter(other=>{if(other===element)return true;const junction=closest(
other,up=>counts.has(up));const count=counts.get(junction)??0;if(count>=SAMPLE2||!hasSameWords(filter,other))return false;
counts.set(junction,count+1);return true})}function searchFor(element,keys,most){const filter=filterWith(keys);const search2=filterOf(
filter);let found=candidates(search2,[document]);if(!found.includes(element))return[];const holders=filter.text&&isTextAlone(
search2)?holdersOf(found,filter.text):void 0;if(holders)found=[...new Set(holders.flatMap(it=>it instanceof Text?parentOf(
it)??[]:it))];const isWhole=found.length<=most;return[{of:element,filter,elements:isWhole?found:sampleOf(found,element,filter),
isWhole,holders}]}function layoutsOf({of,holders=[],isWhole},wanted){if(!isWhole||of===wanted)return[];return[...surroundingsOf(
holders,[wanted])].map(([root2,own])=>layoutOf(root2,own,[wanted]))}function searchIfAlone(element,keys){const filter=filterWith(
keys);const found=candidates(filterOf({...filter,limit:2}),[document]);return found.length===1&&found[0]===element?[{of:element,
filter,elements:found,isWhole:true}]:[]}function partApart({of,elements:elements2,filter}){const others=elements2.filter(
other=>!holds(other,of)&&!holds(of,other)&&hasSameWords(filter,other));const junctions=new Set(others.flatMap(other=>[...upFrom(
other)]));return junctions.size>0?[...upFrom(of)].findLast(up=>!junctions.has(up)):void 0}var MAX_LENGTH=80;var MAX_RUNS=12;var hasWords2=text=>/[\p{L}\p{N}]/u.test(text);function shortened(text){if(text.length<=
MAX_LENGTH)return text;const end=text.lastIndexOf(" ",MAX_LENGTH/2);return end>0?text.slice(0,end):""}function runsIn(element){
const runs=[];const visit=holder=>{if(holder.matches("script,style,select,textarea")||isEditor(holder))return;for(const child of childrenOf(
holder)){if(runs.length>=MAX_RUNS)return;if(child instanceof Element)visit(child);if(!(child instanceof Text)||!hasWords2(
child.data)||!isReadable(child))continue;const text=shortened(holder.childElementCount===0?textOf(holder,200):fold(child.
data));if(text&&runs.at(-1)?.text!==text)runs.push({holder,text})}};visit(element);return runs}function placeOfFrame(frame){if(frame===frame.parent)return"";const siblings=Array.from({length:frame.parent.length},(_,place2)=>frame.
parent[place2]);return`${placeOfFrame(frame.parent)}/${siblings.indexOf(frame)}`}var childrenWithTag=(parent,tag)=>[...parent?.
children??[]].filter(child=>child.localName===tag);function pathTo(element){const{parentNode,localName}=element;const parent=parentNode instanceof
ShadowRoot?parentNode.host:element.parentElement;if(!parent)return[window===top?"html":`frame${placeOfFrame(window)}`];const way=parentNode===
parent?"child":"shadow";return[...pathTo(parent),`${way}/${localName}/${childrenWithTag(parentNode,localName).indexOf(element)}`]}
function childAt(parent,part){const[way,tag,place2]=part.split("/");if(way!=="child"&&way!=="shadow")return void 0;return childrenWithTag(
way==="child"?parent:parent.shadowRoot,tag)[Number(place2)]}var CELLS="td,th,[role=cell],[role=gridcell],[role=rowheader]";var TABLES=["table","grid","treegrid"];var MAX_PEERS=16;var tagsIn=element=>[
...element.children].map(child=>child.localName).join();function peersOf(element){const[kind]=classSelectors(element);const role=roleOf(
element);const isBuiltAlike=other=>{if(RECORDS.has(role))return roleOf(other)===role&&!isHeader(other);if(kind)return classSelectors(
other)[0]===kind&&other.childElementCount>0;return element.childElementCount>1&&other.classList.length===element.classList.
length&&tagsIn(other)===tagsIn(element)};const peers=[];let[before2,after]=[element.previousElementSibling,element.nextElementSibling];
while((before2||after)&&peers.length<MAX_PEERS){for(const other of[after,before2]){if(other?.localName===element.localName&&
isBuiltAlike(other)&&textOf(other,40)!=="")peers.push(other)}[before2,after]=[before2?.previousElementSibling??null,after?.
nextElementSibling??null]}return peers}var isRepeated=element=>!element.matches(CELLS)&&peersOf(element).length>0;function headingAbove(record){
const list=parentOf(record)??record;const isAhead=it=>list.compareDocumentPosition(it)&Node.DOCUMENT_POSITION_PRECEDING;
const heading=select(document,"h1,h2,h3,h4,[role=heading]").findLast(it=>isAhead(it)&&it.checkVisibility());return heading&&
textOf(heading,60)}var listAround=record=>({peers:peersOf(record).map(peer=>runsIn(peer).map(({text})=>text)),heading:headingAbove(
record)});var headersOf=table=>cached(table,()=>select(table,"th,[role=columnheader]").filter(it=>roleOf(it)==="columnhe\
ader"));function columnOf(cell){const row=closest(cell,up=>roleOf(up)==="row");const table=closest(cell,up=>TABLES.includes(
roleOf(up)));if(!row||!table)return void 0;const cells=select(row,CELLS);const header=headersOf(table).length===cells.length?
headersOf(table)[cells.indexOf(cell)]:void 0;return header&&textOf(header,40)||void 0}var isHeader=element=>roleOf(element)===
"row"&&(element.closest("thead")!==null||element.querySelector("th[scope=col],[role=columnheader]")!==null);var structureOf=element=>({
is_repeated:isRepeated(element),is_menu:isFloating(element)&&select(element,"a,button").length>1,is_header:isHeader(element),
column:element.matches(CELLS)?columnOf(element):void 0});var MAX_TEXT4=200;var MAX_COUNTED=5e3;var MAX_TWINS=300;var MAX_OTHERS=30;var MAX_OWN_RUNS=3;var MAX_CARD_DEPTH=9;var MAX_STEADY_WORDS=6;
function wordsAheadOfNumber(element){const words=textOf(element,MAX_TEXT4).split(" ");const count=words.findIndex(word=>/\p{N}/u.
test(word));return count>0?[words.slice(0,Math.min(count,MAX_STEADY_WORDS)).join(" ")]:[]}function mayGoByLabel(element,isRead){
const role=roleOf(element);const showsValue=isField(element)||isEditor(element)||role==="combobox"||role==="listbox";const takesLabel=CONTROLS.
has(role)||role==="group";const hasName=plainName(element)!=="";const areFew=()=>select(document,selectorFor([role])).length<=
MAX_TWINS;const needsIt=!hasName&&(showsValue||element.matches("input"));const mayHelp=isRead||showsValue||takesLabel&&(!hasName||
runsIn(element).length===0);return mayHelp&&nearText(element)!==void 0&&(needsIt||areFew())}function searchOwn(element,isRead){
const runs=runsIn(element);const first=runs.slice(0,MAX_OWN_RUNS);const byWords=[];const byMarkup=selectorsOf(element).map(
css=>({css}));const testId=testIdOf(element);if(testId)byMarkup.push({test_id:testId});if(hasNoRole(element)){const[css]=classSelectors(
element);byWords.push(...runs.filter(({holder})=>holder===element).map(({text})=>({text})));byWords.push(...wordsAheadOfNumber(
element).map(text=>({text})));if(css)byWords.push(...first.map(({text})=>({css,text})))}else{const roles=[roleOf(element)];
const name=plainName(element);const near=mayGoByLabel(element,isRead);if(name)byWords.push({roles,name,near});(near?byWords:
byMarkup).push({roles,near});byWords.push(...first.map(({text})=>({roles,text})));byWords.push(...wordsAheadOfNumber(element).
map(text=>({roles,text})))}const[best]=[...byWords,...byMarkup];const search2=(all,most)=>all.flatMap(keys=>searchFor(element,
keys,keys===best?MAX_COUNTED:most));return[...search2(byWords,MAX_TWINS),...search2(byMarkup,MAX_OTHERS)]}function searchOuter(outer){
const testId=testIdOf(outer);const all=[...idSelectors(outer),...classSelectors(outer)].flatMap(css=>searchIfAlone(outer,
{css}));if(testId)all.push(...searchIfAlone(outer,{test_id:testId}));if(hasNoRole(outer))return all;const roles=[roleOf(
outer)];const isNamedByData=roles[0]==="row"||roles[0].endsWith("cell");const name=isNamedByData?"":plainName(outer);if(name)
all.push(...searchFor(outer,{roles,name},MAX_OTHERS));return[...all,...searchIfAlone(outer,{roles})]}function selectorOfKind(record){
const classes=classSelectors(record);const isOwn=css=>!record.querySelector(css)&&!record.parentElement?.closest(css);return classes.
length===0?void 0:[...classes,classes.join("")].find(isOwn)??classes[0]}function kindOf(record){if(!hasNoRole(record))return{
roles:[roleOf(record)]};const testId=testIdOf(record);return testId&&!/\d/.test(testId)?{test_id:testId}:{css:selectorOfKind(
record)}}var searchByRuns=record=>runsIn(record).flatMap(({text})=>searchFor(record,{...kindOf(record),text},MAX_OTHERS));
var inPageOrder=elements2=>select(document,"*").filter(element=>elements2.has(element));function surveyAround(element,isRead){
const around2=[...upFrom(parentOf(element))].filter(up=>!up.matches("html,body"));const own=searchOwn(element,isRead);const apart=new Set(
own.map(partApart));const mayBeRecord2=(up,depth)=>RECORDS.has(roleOf(up))||apart.has(up)||depth<MAX_CARD_DEPTH&&isRepeated(
up);const records=around2.filter(mayBeRecord2);const searches=[...own,...around2.flatMap(searchOuter),...records.flatMap(
searchByRuns)];const runsBy=new Map([element,...around2.slice(0,1),...records].map(it=>[it,runsIn(it)]));const holders=[
...runsBy.values()].flat().flatMap(({holder})=>[...upFrom(holder)]);const nearby=new Set([element,...around2,...holders.
filter(it=>!it.matches("html,body"))]);const foundBy=new Map;for(const{filter,elements:elements2}of searches){for(const found of elements2)
foundBy.set(found,[...foundBy.get(found)??[],filter])}const all=new Set([...nearby,...foundBy.keys(),...frameElements()]);
const surveyed=it=>{const filters=foundBy.get(it)??[];const textLimit=filters.some(({text})=>text)?Infinity:it===element?
MAX_TEXT4:void 0;const near=it===element||filters.some(({near:near2})=>near2)?nearText(it):void 0;const ancestors=[...upFrom(
parentOf(it))].filter(up=>all.has(up)).map(handleOf);const ownSelectors=it===element?selectorsOf(it):around2.includes(it)?
idAndClasses(it):[];const ofKind=records.includes(it)&&selectorOfKind(it)||[];const selectors=[...new Set([...[ofKind].flat(),
...ownSelectors,...filters.flatMap(({css})=>css??[])])];const runs=runsBy.get(it)?.map(({holder,text})=>({holder:handleOf(
holder),text}));const name=it.getAttribute("name");return{element:{...describe(it,textLimit),near,ancestors},traits:{tag:tagOf(
it),selectors,test_id:filters.find(({test_id})=>test_id)?.test_id??testIdOf(it),classes:nearby.has(it)?[...it.classList]:
[],identifiers:it===element&&name?[name]:[],address:nearby.has(it)&&it instanceof HTMLAnchorElement?it.pathname+it.search+
it.hash:void 0},structure:nearby.has(it)?{...structureOf(it),...it===element||records.includes(it)?listAround(it):{},runs}:
{},hidden:filters.length===0&&!isPerceivable(it)}};return{elements:inPageOrder(all).map(surveyed),searches:searches.map(
found=>({of:handleOf(found.of),filter:found.filter,sample:found.isWhole?void 0:found.elements.map(handleOf),layouts:layoutsOf(
found,element)}))}}var idAndClasses=element=>[...idSelectors(element),...classSelectors(element)];var seenElement=(element,{
isRead}={isRead:false})=>({element:{...describe(element,MAX_TEXT4),password:isSecretField(element)},survey:surveyAround(
element,isRead),path:pathTo(element)});function introduce(element,how){tell({described:seenElement(element,how)});return handleOf(
element)}var ICON_SIZE=48;var MAX_DEPTH3=6;function isIconSized(element){const{width,height}=element.getBoundingClientRect();return width<=
ICON_SIZE&&height<=ICON_SIZE}function hiddenControlAt(node){let up=node;for(let depth=0;up&&depth<MAX_DEPTH3;depth+=1,up=
parentOf(up)){const before2=up.previousElementSibling;if(before2?.matches("[type=checkbox],[type=radio]")&&drawingOf(before2)===
up)return before2;const field=up.querySelector("textarea");if(field&&areaOf(field)===up)return field}return void 0}function controlAt(node){
const isControl=up2=>CONTROLS.has(roleOf(up2))||isEditor(up2);const up=closest(node,each=>isControl(each)||each instanceof
HTMLLabelElement&&each.control!==null);if(up instanceof HTMLOptionElement)return up.closest("select")??up;if(up instanceof
HTMLLabelElement&&!isControl(up))return up.control??void 0;if(node===document.documentElement&&document.body&&isEditor(document.
body))return document.body;return up??hiddenControlAt(node)}function isOwnPart(control,node){const role=roleOf(control);
if(control===node||!holds(control,node))return false;if(role==="treeitem")return runsIn(node).length===0;return role==="\
listbox"&&!(control instanceof HTMLSelectElement)}function plainElementAt(node){if(node.matches("html,body"))return document.
body??node;const texts=runsIn(node);if(hasOwnText(node)||!hasNoRole(node))return node;if(texts.length===1&&node.getBoundingClientRect().
height<=ICON_SIZE*2)return texts[0].holder;if(texts.length>0)return node;const picture=node instanceof SVGElement?node.ownerSVGElement:
null;return picture&&isIconSized(picture)?picture:node}function elementMeantBy(node){const control=controlAt(node);return control&&
!isOwnPart(control,node)?control:plainElementAt(node)}function positionIn({left,top:top2,width,height},{x,y}){const share=part=>Math.
min(1,Math.max(0,part||0));return{across:share((x-left)/width),down:share((y-top2)/height)}}function isSurface(element){
if(element.matches("canvas,video"))return true;if(CONTROLS.has(roleOf(element))||isIconSized(element)||hasOwnText(element))
return false;return runsIn(element).length!==1||element.getBoundingClientRect().height>ICON_SIZE*2}var MAX_DEPTH4=5;var MAX_RAIL=64;var MAX_BOX2=80;var BOXES="input:not([type=hidden]),[role=spinbutton]";var active;var around=element=>[
...upFrom(element)].slice(0,MAX_DEPTH4).filter(up=>!up.matches("html,body,form"));function distanceTo(element,{x,y}){const{
left,top:top2,width,height}=element.getBoundingClientRect();return Math.hypot(left+width/2-x,top2+height/2-y)}function sliderAt(node,point){
if(roleOf(node)==="slider")return node;if(!point||controlAt(node))return void 0;for(const up of around(node)){const{width,
height}=up.getBoundingClientRect();if(Math.min(width,height)>MAX_RAIL)break;const sliders=select(up,selectorFor(["slider"])).
filter(it=>roleOf(it)==="slider");if(sliders.length>0)return sliders.sort((a,b)=>distanceTo(a,point)-distanceTo(b,point))[0]}
return void 0}function spinButtonAt(node){const arrow=around(node).find(up=>up.matches("[tabindex='-1'],[aria-hidden=tru\
e]")&&isIconSized(up));const beside=arrow?.parentElement?select(arrow.parentElement,BOXES):[];return beside.length===1&&
roleOf(beside[0])==="spinbutton"?beside[0]:void 0}function boxesAt(node){let group;for(const up of around(node)){const boxes=select(
up,BOXES).filter(it=>it.ariaHidden!=="true"&&isPerceivable(it));if(boxes.length<2)continue;const rectangles=boxes.map(it=>it.
getBoundingClientRect());const isBox=it=>isField(it)||roleOf(it)==="spinbutton";const inLine=rectangles.every(({top:top2})=>Math.
abs(top2-rectangles[0].top)<rectangles[0].height/2);const isSmall=rectangles.every(({width})=>width<=MAX_BOX2)||boxes.every(
takesOneCharacter);if(!boxes.every(isBox)||!inLine||!isSmall)break;if(roleOf(up)==="group")return up;if(!group||select(group,
BOXES).length<boxes.length)group=up}return group}var takesOneCharacter=box=>box.matches("[maxlength='1'],[size='1']");function listAt(node){
const own=controlAt(node);const isOwnList=list=>{const frame=list instanceof HTMLSelectElement?standInFor(list):frameOf(
list);return frame!==void 0&&holds(frame,node)};for(const up of[...upFrom(node)].slice(0,MAX_DEPTH4+2)){const hidden=select(
up,"select").slice(0,10).find(isOwnList);if(hidden)return hidden}if(own&&roleOf(own)==="combobox")return own;if(own&&roleOf(
own)!=="button")return void 0;const lists=around(node).flatMap(up=>select(up,"[role=combobox]").slice(0,2));return lists.
find(isOwnList)}var opensList=element=>isField(element)||element.matches("select,[role=combobox],[aria-haspopup]:not([ar\
ia-haspopup=dialog])");function isInPopup(node){if(!active?.element.isConnected)return false;const{element,openBefore}=active;
const popup=popupsOf(element,frameOf(element)).find(it=>holds(it.element,node));if(!popup||popup.element===element||!popup.
named&&openBefore.has(popup.element))return false;const own=controlAt(node);return!own||opensList(element)||!(isField(own)||
isEditor(own)||roleOf(own)==="combobox")}function partAt(widget,node){const handles2=(widget.popups??[]).flatMap(popup=>popup.
parts).map(part=>part.element?.handle??0);const parts=handles2.flatMap(handle=>elementOf(handle)??[]);const inside=parts.
filter(part=>holds(node,part)&&textOf(part,40)!=="");return parts.findLast(part=>holds(part,node))??(inside.length===1?inside[0]:
void 0)}function enterControl(node,element,point){if(active&&isInPopup(node)){const open=describeWidget({control:handleOf(
active.element)});return{control:active.element,isOnFrame:false,open,part:open&&partAt(open,node)}}const list=listAt(node);
const control=sliderAt(node,point)??list??boxesAt(node)??spinButtonAt(node)??element;if(active?.element!==control){const open=popupsOf(
control,frameOf(control)).filter(popup=>textOf(popup.element,40)!=="");active={element:control,openBefore:new Set(open.map(
popup=>popup.element))};if(control!==element)introduce(control)}const own=controlAt(node);return{control,isOnFrame:control===
list&&(!own||roleOf(own)!=="button")}}var withAllOpen=control=>describeWidget({control:handleOf(control)});var stateOf2=control=>describeWidget(
{control:handleOf(control),other:handleOf(control)});var MAX_BLOCKS=600;var MAX_LINE=300;var LEFT_OUT="script,style,select,textarea,[contenteditable],[role=option]";var CONTROLS2="\
button,[role=button],[role=tab],[role=menuitem]";var MESSAGE_WORDS=["success","toast","flash","notice","notification","s\
nackbar"];var MESSAGES=`[role=status],[role=alert],output,[aria-live],.message,.messages,${MESSAGE_WORDS.map(word=>`[cla\
ss*=${word} i]`)}`;var MAX_MESSAGE_HEIGHT=240;var prompted=new WeakMap;function noteOrigin(records,isPrompted){if(document.
readyState!=="complete")return;for(const{type,target,addedNodes}of records){const isMessage=target instanceof Element&&target.
matches(MESSAGES);if(type==="characterData"||type==="attributes"&&isMessage)prompted.set(target,isPrompted);for(const node of addedNodes)
prompted.set(node,isPrompted)}}function isUnprompted(text){const changed=prompted.has(text)?text:closest(text.parentElement,
up=>prompted.has(up));return changed!==void 0&&!prompted.get(changed)}function readPage(){const lines=[];for(const[block,
{text:blockText,unprompted}]of textByBlock()){const box=block.getBoundingClientRect();const isForReadersOnly=box.width<=
2&&box.height<=2||isOffScreen(block,box);for(const text of blockText.split("\n").map(fold)){if(text&&text.length<=MAX_LINE&&
!isForReadersOnly)lines.push({text,kind:kindOf2(block),unprompted})}}const viewport=[innerWidth,innerHeight];return{url:location.
href,title:document.title,lines,viewport}}function kindOf2(block){if(closest(block,up=>up.matches(CONTROLS2)))return"con\
trol";const message=closest(block,up=>up.matches(MESSAGES));if(message&&block.matches("a[href]"))return"control";if(message&&
message.getBoundingClientRect().height<=MAX_MESSAGE_HEIGHT&&!message.matches("body"))return"message";if(block.querySelector(
":scope > :is(output,[role=status],[role=alert])"))return"message";return roleOf(block)==="heading"?"heading":"text"}function textByBlock(){
const blocks=new Map;let limit=MAX_BLOCKS;const endLine=block=>{const read=blocks.get(block);if(read)read.text+="\n"};const visit=(node,outerBlock)=>{
if(blocks.size>limit||node.matches(LEFT_OUT))return;const{display}=getComputedStyle(node);if(display==="none")return;const flows=(display===
"inline"||display==="contents")&&!node.matches(CONTROLS2);const block=flows?outerBlock:node;for(const child of childrenOf(
node)){if(child instanceof Element){if(child.matches("br,select,input"))endLine(block);visit(child,block)}else if(child instanceof
Text&&(!child.data.trim()||isReadable(child))){const read=blocks.get(block)??{text:"",unprompted:false};read.text+=child.
data.replace(/\s/g," ");read.unprompted||=child.data.trim()!==""&&isUnprompted(child);if(read.text.trim())blocks.set(block,
read)}}if(block!==outerBlock)endLine(outerBlock)};if(document.body)visit(document.body,document.body);if(blocks.size>limit){
limit+=MAX_BLOCKS/10;for(const message of select(document,MESSAGES).reverse())if(!blocks.has(message))visit(message,message)}
return blocks}var REPORT_DELAY=40;var latest;var postponed;var reportTimer=0;var pageIsStale=true;var isPressing=false;function measureEffects(kind,element){
if(!isGuarding())askHooks("beginGesture",kind,element)}function recordGesture(gesture,follow){tell({did:{...gesture,element:handleOf(
follow.element),control:follow.control&&handleOf(follow.control)}});latest=follow;reportSoon()}function recordUnsupported(what,element){
recordGesture({kind:{unsupported:what}},{element})}var latestElement2=()=>latest?.element;function setPressing(pressing){
isPressing=pressing}function afterPageReacts(decide){postponed=decide;setTimeout(()=>{if(postponed!==decide)return;clearCache();
runPostponed()})}function runPostponed(){const decide=postponed;postponed=void 0;decide?.()}function reportResult(){if(!latest||
isPressing)return;const{element,control,more}=latest;const{changed,requested}=askHooks("status")??{changed:true,requested:false};
const result={element:handleOf(element),changed,requested,checked:checkedOf(element,roleOf(element)),control:control&&stateOf2(
control),...more?.()};const json=JSON.stringify(result);if(json!==latest.sent)tell({result});latest.sent=json}function flushRecording(){
runPostponed();clearTimeout(reportTimer);reportTimer=0;if(isPressing)return;reportResult();if(pageIsStale)tell({page:readPage()});
pageIsStale=false}function endGesture(){flushRecording();latest=void 0}function reportSoon(){if(reportTimer!==0)return;reportTimer=
setTimeout(()=>{clearCache();flushRecording()},REPORT_DELAY)}function notePageChange(){pageIsStale=true;reportSoon()}var modifiersOf=event=>[
"Control","Alt","Meta","Shift"].filter(key=>event.getModifierState(key));var CHECK_INPUTS="input[type=checkbox],input[type=radio]";var FORMATS="b,strong,i,em,u,s,code,h1,h2,h3,h4,h5,h6,li,block\
quote,a,hr,table,img[alt]:not([alt='']),[data-mention]";var edit;var beingLeft;var hasPicker=element=>element.matches(`s\
elect,input[type=file],${PICKED_INPUTS}`);var isChosenByBrowser=element=>element.matches(CHECK_INPUTS)||hasPicker(element);
var textFieldAt=node=>isField(node)?node:closest(node,isEditor);var textIn3=field=>describe(field).value??"";var countFormats=field=>isEditor(
field)?select(field,FORMATS).length:0;function resultOf(edit2){const{field,typed,inserted,replaced,pasted}=edit2;const now=field.
isConnected?textIn3(field):edit2.value;if(now!==""||edit2.deletes)edit2.value=now;const formatted=countFormats(field)>0;
return{value:edit2.value,typed,inserted,replaced,pasted,formatted,is_set_from_outside:edit2.isSetFromOutside}}function editOf(field){
if(edit?.field===field&&latestElement2()===field)return edit;endGesture();const{control}=enterControl(field,field);introduce(
field);measureEffects("text",field);const begun={field,value:textIn3(field),typed:"",inserted:"",deletes:false,replaced:false};
recordGesture({kind:"edit"},{element:field,control,more:()=>resultOf(begun)});edit=begun;beingLeft=field;return begun}function endEdit(){
edit=void 0}function reportFieldLeft(){if(!beingLeft||beingLeft===focused())return;if(beingLeft.isConnected)tell({left:{
handle:handleOf(beingLeft),value:textIn3(beingLeft)}});beingLeft=void 0}function onBeforeInput(event,node){const field=textFieldAt(
node);const isEnter=event.inputType==="insertLineBreak"&&node.matches("input");if(!field||isEnter||event.inputType.startsWith(
"format"))return;const current=editOf(field);current.deletes=event.inputType.startsWith("delete")||event.inputType.startsWith(
"history");if(event.inputType==="deleteContentBackward")current.inserted=[...current.inserted].slice(0,-1).join("");else
current.inserted+=/^insert(LineBreak|Paragraph)$/.test(event.inputType)?"\n":event.data??"";reportSoon()}function onPaste2(event,node){
const field=textFieldAt(node);if(!field)return;const current=editOf(field);current.pasted=event.clipboardData?.getData("\
text/plain");current.typed=void 0;reportSoon()}function recordChoice(control,kind){if(latestElement2()!==control){endGesture();
introduce(control)}recordGesture({kind},{element:control})}function onChanged(event,node){if(node instanceof HTMLSelectElement){
recordChoice(node,{select:[...node.selectedOptions].map(option=>option.label)})}else if(node instanceof HTMLInputElement&&
node.matches(CHECK_INPUTS)){const isByKey=event.type==="input"&&event.isTrusted&&node===focused()&&latestElement2()!==node;
if(isByKey)recordChoice(node,{check:node.checked})}else if(node.matches(PICKED_INPUTS)||isField(node)&&node.matches(":au\
tofill,[type=number],[list]")){if(event.type==="input"||hasPicker(node))editOf(node).deletes=true}if(!event.isTrusted&&isField(
node)&&!isGuarding()){Object.assign(editOf(node),{isSetFromOutside:true,deletes:true});reportResult()}if(event.type==="i\
nput"||hasPicker(node))reportResult()}function watchSelection(){const active2=focused();const field=active2&&textFieldAt(
active2);if(!field||field.matches("input"))return()=>void 0;const content2=()=>isField(field)?field.value:`${textIn3(field)}\
 ${countFormats(field)}`;const selected=isField(field)?field.value.slice(field.selectionStart??0,field.selectionEnd??0):
getSelection()?.toString()??"";if(selected==="")return()=>void 0;const letters=text=>text.replace(/\s/g,"");const extent=letters(
selected)===letters(textIn3(field))?"all":"part";const before2=content2();return()=>field.isConnected&&textIn3(field)!==
""&&content2()!==before2?extent:void 0}var files=[];var chooser;var getUploadedFile=({name})=>files.find(file=>file.name===name);function recordUpload(given,element){
const isRepeated2=given.length===files.length&&[...given].every((file,at)=>file===files[at]);if(given.length===0||isRepeated2)
return;files=[...given];if(latestElement2()!==element){endGesture();introduce(element)}measureEffects("click",element);recordGesture(
{kind:{upload:files.map(file=>file.name)}},{element})}function noteChooser(input){const opener=latestElement2();if(opener)
chooser={input,opener};if(input.isConnected&&input.getRootNode()===document)return;input.addEventListener("input",()=>onFilesChosen(
input),true)}function onFilesChosen(input){if(!(input instanceof HTMLInputElement)||!input.files)return;recordUpload(input.
files,chooser?.input===input?chooser.opener:input)}function onFilesDropped({dataTransfer},node){const zone=closest(node,
up=>up.matches("[aria-label],[aria-labelledby]")&&textOf(up,200)===textOf(node,200));if(dataTransfer)recordUpload(dataTransfer.
files,zone??elementMeantBy(node))}function recordPastedFiles({clipboardData},node){if(!clipboardData?.files.length)return false;
const element=textFieldAt(node)??node;endGesture();introduce(element);recordUnsupported("pasted_file",element);return true}
function whollySelected(node){if(isField(node)){const isWhole=node.selectionStart===0&&node.selectionEnd===node.value.length;
return isWhole&&!isSecretField(node)?[node,node.value]:[]}const selection=getSelection();const text=selection?.toString().
trim();const holder=selection?.anchorNode?.parentElement;return text&&holder&&!textFieldAt(holder)&&textOf(holder)===fold(
text)?[holder,text]:[]}function onCopy2(_,node){const[holder,text]=whollySelected(node);if(!holder||!text?.trim()||isField(
holder)&&latestElement2()!==holder)return;endGesture();endEdit();introduce(holder,{isRead:true});recordGesture({kind:{copy:text}},
{element:holder})}var ITEMS="[draggable=true],li,tr,[role=listitem],[role=option],[role=row],[role=treeitem],[role=tab]";var MAX_PEERS2=500;
var MAX_STRAY=12;var MIDDLE=.15;var added=new WeakSet;function noteAddedNodes(records){for(const record of records)for(const node of record.
addedNodes)added.add(node)}function itemAround(element){const isItem=up=>{const[kind]=classSelectors(up);const hasPeer=kind&&
[up.previousElementSibling,up.nextElementSibling].some(other=>other?.matches(kind));return up.matches(ITEMS)||hasPeer};return element instanceof
SVGElement?element:[...upFrom(element)].slice(0,5).find(isItem)??element}function beginDrag(node,element,point){added=new WeakSet;
const item=itemAround(element);const kind=CSS.escape(item.localName)+(classSelectors(item)[0]??"");const others=item===element&&
!item.matches(ITEMS)&&runsIn(item).length===0?[]:select(document,kind);const peers=others.filter(peer=>!holds(peer,item)&&
!holds(item,peer)).slice(0,MAX_PEERS2);const box=item.getBoundingClientRect();const isByHandle=node!==element&&runsIn(node).
length===0&&!isIconSized(element);return{element,at:positionIn(element.getBoundingClientRect(),point),isHeldExactly:isSurface(
element)||isByHandle,item,peers:new Map(peers.map(peer=>[peer,peer.getBoundingClientRect()])),path:[point],hasMoved(){const now=item.
getBoundingClientRect();return now.left!==box.left||now.top!==box.top}}}function isCurved(path){const[from,to]=[path[0],
path[path.length-1]];const length=Math.hypot(to.x-from.x,to.y-from.y);const stray=({x,y})=>Math.abs((to.x-from.x)*(from.
y-y)-(from.x-x)*(to.y-from.y))/length;return path.some(point=>stray(point)>MAX_STRAY)}function placeAt({item,element},{x,
y}){const isOfDrag=it=>holds(item,it)&&!isSurface(element)||closest(it,up=>added.has(up))!==void 0||getComputedStyle(it).
position==="fixed"&&it.textContent===item.textContent;const hit=document.elementsFromPoint(x,y).find(it=>!isOfDrag(it)&&
!isSpeck(it))??parentOf(item)??document.body;return holds(hit,item)||roleOf(hit)==="list"?hit:elementMeantBy(hit)}function describeDrop(drag3,point){
const isUnder=({left,right,top:top2,bottom})=>point.x>=left&&point.x<=right&&point.y>=top2&&point.y<=bottom;const[peer,box]=[
...drag3.peers].findLast(([it,first])=>it.isConnected&&isUnder(first))??[];const place2=peer??placeAt(drag3,point);const at=positionIn(
box??place2.getBoundingClientRect(),point);const isMiddle=Math.abs(at.across-.5)<MIDDLE&&Math.abs(at.down-.5)<MIDDLE;const isExact=!peer&&
isSurface(place2)&&roleOf(place2)!=="list";const heldAt=isExact||drag3.isHeldExactly?drag3.at:void 0;return{place:place2,
at:isExact||!isMiddle&&!isIconSized(place2)?at:void 0,heldAt}}var MAX_CONTROLS=3e3;var MAX_ENTERED=50;var MAX_DEPTH5=4;var entered=[];var controlsBefore=new Set;var hasChanged2=true;
var revealedBy=new WeakMap;var renderedControls=()=>new Set(select(document,selectorFor([...CONTROLS])).slice(0,MAX_CONTROLS).
filter(control=>control.checkVisibility({visibilityProperty:true})));function onPointerOver(_,node){entered=[...entered.
slice(-MAX_ENTERED),node];const controls=renderedControls();if(!hasChanged2)noteRevealed(controls,node);controlsBefore=controls;
hasChanged2=false}function noteRevealed(controls,hovered){for(const control of controls){if(!controlsBefore.has(control)&&
!revealedBy.has(control))revealedBy.set(control,hovered)}}function noteOtherCause(){hasChanged2=true}var hoveredElement=()=>entered.
at(-1);function noteRevealedControls(){hasChanged2=true;const hovered=entered.at(-1);if(hovered&&askHooks("pointing"))noteRevealed(
renderedControls(),hovered)}var hoverRules=rules=>[...rules].flatMap(rule=>{if(!(rule instanceof CSSStyleRule))return rule instanceof
CSSGroupingRule?hoverRules(rule.cssRules):[];const{display,visibility,pointerEvents}=rule.style;const shows=display&&display!==
"none"||visibility==="visible"||pointerEvents==="auto";return shows?rule.selectorText.split(/,(?![^(]*\))/).filter(selector=>/:hover\)*[\s>+~]/.
test(selector)):[]});function rulesOf(sheet){try{return sheet.cssRules}catch{return[]}}function hoversByStyle(element){const selectors=roots().
flatMap(root2=>[...root2.styleSheets,...root2.adoptedStyleSheets]).flatMap(sheet=>hoverRules(rulesOf(sheet)));const hovers=[];
for(const shown of upFrom(element)){const around2=shown.parentElement;if(!around2||!selectors.some(selector=>shown.matches(
selector)))continue;const opener=entered.findLast(each=>each.isConnected&&!holds(shown,each)&&holds(around2,each));const hovered=opener??
closest(around2,up=>up.matches(":hover"));if(hovered)hovers.push(hovered)}return hovers}function hoversSeen(element){const hovers=[];
let hovered=revealedBy.get(element);while(hovered?.isConnected&&hovers.length<MAX_DEPTH5){hovers.push(hovered);hovered=revealedBy.
get(hovered)}revealedBy.delete(element);return hovers}function hoversFor(element){const[byStyle,seen]=[hoversByStyle(element),
hoversSeen(element)];return(byStyle.length>seen.length?byStyle:seen).reverse()}var SILENT=["Shift","Control","Alt","Meta","AltGraph","CapsLock","NumLock","ScrollLock","Dead","Process"];var EDITING_SHORTCUTS=/^([acvxyz]|Backspace|Delete|Insert|Home|End|Arrow\w+)$/i;
var CARET_KEYS=["ArrowLeft","ArrowRight","Home","End","Insert"];var LINE_KEYS=["ArrowUp","ArrowDown","PageUp","PageDown"];
var DELETING_KEYS=["Backspace","Delete"];var CHOOSING_KEYS=["Enter","Tab"," "];var isCharacter=({key})=>[...key].length===
1;function isShortcut(event,node){const isHeld=event.ctrlKey||event.metaKey||event.altKey&&!isField(node);return isHeld&&
!event.getModifierState("AltGraph")}function spell(event,node){const parts=[];if(event.ctrlKey)parts.push("Control");if(event.
altKey)parts.push("Alt");if(event.metaKey)parts.push("Meta");if(event.shiftKey&&(isShortcut(event,node)||!isCharacter(event)))
parts.push("Shift");parts.push(event.key===" "?"Space":event.key);return parts.join("+")}function edits(event,field){const{
key}=event;if(isShortcut(event,field))return EDITING_SHORTCUTS.test(key);if(DELETING_KEYS.includes(key))return textIn3(field)!==
"";if(isCharacter(event)||CARET_KEYS.includes(key))return true;return!field.matches("input,[role=spinbutton]")&&(key==="\
Enter"||LINE_KEYS.includes(key))}function onKeyDown(event,node){if(event.isComposing||!event.key||event.key==="Unidentif\
ied"||SILENT.includes(event.key))return;const leavesOrSends=event.key==="Tab"||event.key==="Escape"||event.key==="Enter"&&
node.matches("input");if(isChosenByBrowser(node)&&!leavesOrSends&&!isShortcut(event,node)){if(isField(node))editOf(node);else if(node.
matches("input"))endGesture();return}const field=textFieldAt(node);if(field&&edits(event,field)&&!field.matches("[readon\
ly]")){recordEditingKey(event,field)}else{recordKey(event,field??controlAt(node)??(node===document.documentElement?document.
body:node))}}function recordEditingKey(event,field){const edit2=editOf(field);reportResult();const before2={value:textIn3(
field),typed:edit2.typed};const character=event.key==="Enter"?"\n":event.key;const types=!isShortcut(event,field)&&[...character].
length===1;edit2.deletes=!types;if(isShortcut(event,field)&&event.key==="a")Object.assign(edit2,{typed:"",replaced:true});else if(edit2.
typed!==void 0&&types)edit2.typed+=character;else if(edit2.typed&&event.key==="Backspace")edit2.typed=[...edit2.typed].slice(
0,-1).join("");else if(edit2.typed!==""||before2.value!=="")edit2.typed=void 0;const mayHaveSent=types&&before2.value.trim()!==
"";afterPageReacts(()=>{const gone=!field.isConnected||textIn3(field).trim()==="";const kept=character==="\n"&&field.matches(
"textarea")&&textIn3(field)===before2.value;if(!mayHaveSent||!(gone||kept&&event.defaultPrevented))return reportResult();
Object.assign(edit2,before2);reportResult();endEdit();return recordGesture({kind:{key:spell(event,field)},heard:true},{element:field})})}
function recordKey(event,element){endGesture();endEdit();const{control,open,part}=enterControl(element,element);introduce(
element);const selection=watchSelection();const gesture={kind:{key:spell(event,element)},heard:askHooks("hears",["keydow\
n","keypress","keyup"],element)??true,open:CHOOSING_KEYS.includes(event.key)?open??withAllOpen(control):void 0,part:part&&
handleOf(part)};measureEffects("keys",element);const field=textFieldAt(element);const more=()=>({taken:event.defaultPrevented,
selection:selection(),value:field&&textIn3(field)});recordGesture(gesture,{element,control,more})}var hasScrolled=false;var drawn=new WeakSet;var scrolled;function onScroll({target}){hasScrolled=true;if(target instanceof
Element)scrolled=target;else scrolled??=document.documentElement}function introduceScrolledPast(){const box=scrolled;scrolled=
void 0;if(!box?.isConnected)return void 0;const bottom=box===document.documentElement?innerHeight:box.getBoundingClientRect().
bottom;const isInView3=it=>it.checkVisibility()&&it.getBoundingClientRect().top<bottom;const last=select(box,"*").findLast(
it=>hasOwnText(it)&&isInView3(it));return introduce(last??box)}function onWheel(event,node){hasScrolled=true;const picture=closest(
node,up=>up.matches("canvas,svg,img,[role=application]"));if(!picture||latestElement2()===picture)return;afterPageReacts(
()=>{if(!event.defaultPrevented)return;endGesture();introduce(picture);recordUnsupported("wheel",picture)})}function noteDrawnNodes(records){
if(!hasScrolled)return;for(const{type,target,addedNodes}of records){const nodes=type==="characterData"?[target]:[...addedNodes];
for(const node of nodes)drawn.add(node instanceof Element?node:node.parentElement??node)}}function wasDrawnByScrolling(element){
const wasDrawn=hasScrolled&&closest(element,up=>drawn.has(up))!==void 0;hasScrolled=false;return wasDrawn}var DRAG_DISTANCE=12;var HELD=250;var LONG_PRESS=400;var BUTTONS2=["left","middle","right"];var PRESSES2=["click","dblcl\
ick","mousedown","mouseup","pointerdown","pointerup","contextmenu"];var press;var pointOf=event=>({x:event.clientX,y:event.
clientY});function isOnScrollbar(event,node){if(!(node instanceof HTMLElement)||node.clientWidth===0||event.target!==node)
return false;const isBeside=node.scrollHeight>node.clientHeight&&event.offsetX>=node.clientWidth;return isBeside||node.scrollWidth>
node.clientWidth&&event.offsetY>=node.clientHeight}function invitesClick(element){const isDrawnSo=getComputedStyle(element).
cursor==="pointer"||element.matches("canvas");const looksSo=CONTROLS.has(roleOf(element))||isDrawnSo||closest(element,up=>up.
hasAttribute("onclick"));const submits=element.matches("a[href],form button,form [type=submit]");return submits||Boolean(
looksSo)&&(askHooks("hears",PRESSES2,element)??true)}function introduceHovers(element){const hovered=new Set(hoversFor(element).
map(elementMeantBy));return[...hovered].map(it=>it===element?handleOf(it):introduce(it))}function onPointerDown(event,node){
endPress();if(event.button>=BUTTONS2.length||isOnScrollbar(event,node))return;endGesture();endEdit();const point=pointOf(
event);const meant=elementMeantBy(node);const{control,isOnFrame,open,part}=enterControl(node,meant,point);const element=isOnFrame?
control:part&&holds(meant,part)?part:meant;const hovers=introduceHovers(element);const scrolledPast=introduceScrolledPast();
introduce(element);press={node,element,control,gesture:{heard:invitesClick(element),hovers,scrolled_to:wasDrawnByScrolling(
element),scrolled_past:scrolledPast,open,part:part&&handleOf(part)},mouse:{button:BUTTONS2[event.button],modifiers:modifiersOf(
event),at:isSurface(element)?positionIn(element.getBoundingClientRect(),point):void 0},point,since:event.timeStamp,reactedToHold:false,
selection:watchSelection()};setPressing(true);measureEffects("click",element)}function notePromptedChange(){if(press&&!press.
drag&&performance.now()-press.since>HELD)press.reactedToHold=true}function timeHeld({reactedToHold,since},event){const time=Math.
round(event.timeStamp-since);return reactedToHold&&time>=HELD?time:void 0}function onPointerMove(event){if(!press)return;
const point=pointOf(event);const distance2=Math.hypot(point.x-press.point.x,point.y-press.point.y);if(!press.drag&&(distance2>=
DRAG_DISTANCE/3||event.type==="dragstart")){press.mouse.hold=timeHeld(press,event);press.drag=beginDrag(press.node,press.
element,press.point)}press.drag?.path.push(point)}function onPointerUp(event,node){if(!press)return;const point=pointOf(
event);const isNear=Math.hypot(point.x-press.point.x,point.y-press.point.y)<DRAG_DISTANCE;const{element}=press;const isOnSameControl=element.
matches("button,a[href],input")&&element===elementMeantBy(node);if(isNear||isOnSameControl||!press.drag){press.mouse.hold=
timeHeld(press,event);const time=Math.round(event.timeStamp-press.since);if(time>=LONG_PRESS)press.mouse.down_for=time;endPress()}else{
endDrag(press,point,{isNative:false})}}function onDragEnd(event){if(press?.drag)endDrag(press,pointOf(event),{isNative:true})}
var isPressed=element=>press?.element===element;function endPress(){if(!press)return;const{element,control,gesture,mouse,
selection}=press;press=void 0;setPressing(false);if(isDisabled(element))return;recordGesture({...gesture,kind:{click:mouse}},
{element,control,more:()=>({selection:selection()})})}function endDrag({node,element,control,gesture,mouse,drag:drag3},point,{
isNative}){press=void 0;setPressing(false);const isSlider=roleOf(control)==="slider";const selectsText=!isNative&&getSelection()?.
isCollapsed===false&&!drag3?.hasMoved()&&!isSurface(element);if(!drag3||(textFieldAt(node)||selectsText)&&!isSlider)return;
if(element.matches("canvas")&&isCurved(drag3.path)){recordUnsupported("drawing",element);return}const drop2=describeDrop(
drag3,point);const kind={drag:{mouse:{...mouse,at:drop2.heldAt},to:introduce(drop2.place),to_at:drop2.at}};recordGesture(
{...gesture,kind},{element:drag3.element,control})}function onDoubleClick(_,node){recordGesture({kind:"double_click"},{element:node})}var BUTTONS3=[["expect","This must be shown"],["remember","Remember this value"],["input","This is an input"],["undo","U\
ndo the last step"],["finish","Finish"]];var CORNERS=["bottom right","bottom left","top right","top left"];var SHOWN_STEPS=8;
var STYLE=`
  :host { all: initial }
  .panel, .mark { position: fixed; z-index: 2147483647; pointer-events: none; box-sizing: border-box }
  .panel { font: 13px/1.4 system-ui, sans-serif; color: #f4f4f5; background: #27272a; border: 1px solid #71717a;
    border-radius: 8px; box-shadow: 0 2px 8px #0005; overflow: hidden }
  .open { display: flex; flex-direction: column; width: 360px; max-width: calc(100vw - 16px) }
  .bottom { bottom: 8px } .top { top: 8px } .right { right: 8px } .left { left: 8px }
  [data-button=toggle] { padding: 3px 10px; white-space: nowrap }
  [data-button=toggle]::before { content: "\u25CF"; color: #f87171; margin-right: 6px }
  .bottom [data-button=toggle] { order: 1 }
  ol { margin: 0; padding: 6px 10px 6px 36px }
  li div { white-space: nowrap; overflow: hidden; text-overflow: ellipsis }
  .todo { color: #fbbf24 }
  .buttons { display: grid; grid-template-columns: 1fr 1fr; gap: 4px; padding: 0 6px 6px }
  .buttons div { padding: 5px 8px; border-radius: 5px; background: #3f3f46; text-align: center }
  .buttons [data-button=finish] { grid-column: span 2; background: #166534; font-weight: 600 }
  .buttons [data-button=finish].hovered { background: #15803d }
  .buttons .hovered { background: #52525b } .buttons .held { background: #2563eb }
  .mark { border: 2px solid #2563eb; background: #2563eb22; border-radius: 3px }
  .next { border: 0; background: none; outline: 3px solid #ea580c; outline-offset: 2px }`;var host=document.createElement(
"teachreplay-panel");var root;var modalBelow=null;var corner=CORNERS[0];var isPanel=node=>node===host;function make(tag,className,...content2){
const element=Object.assign(document.createElement(tag),{className});element.append(...content2);return element}function makeButton(button,label,className=""){
const element=make("div",className,label);element.dataset.button=button;return element}function attach(){if(!root){root=
host.attachShadow({mode:"closed"});const sheet=new CSSStyleSheet;sheet.replaceSync(STYLE);root.adoptedStyleSheets=[sheet];
Object.assign(host,{popover:"manual",ariaHidden:"true"})}const modal2=document.querySelector("dialog:modal");if(host.parentNode!==
document.documentElement||modal2!==modalBelow){modalBelow=modal2;document.documentElement.append(host);host.showPopover();
askHooks("discard")}return root}function makePanel({steps,isOpen,tool,hovered,picker}){if(picker){const use=tool?"a clic\
k prints a target. Click here to use the page":"click here to pick targets";return make("div",`panel ${corner}`,makeButton(
"toggle",`${picker.title}: ${use}`))}const count=`${steps.length} ${steps.length===1?"step":"steps"}`;const title=tool?"\
Click what you mean, or press Escape":isOpen?`Recording: ${count}`:count;const panel=make("div",`panel ${corner} ${isOpen?
"open":""}`,makeButton("toggle",title));if(!isOpen)return panel;const items=steps.slice(-SHOWN_STEPS).map(it=>make("li",
it.startsWith("todo")?"todo":"",make("div","",it)));const list=make("ol","",...items);list.setAttribute("start",String(steps.
length-items.length+1));const stateOf4=it=>it===tool?"held":it===hovered?"hovered":"";panel.append(list,make("div","butt\
ons",...BUTTONS3.map(([it,label])=>makeButton(it,label,stateOf4(it)))));return panel}function makeMark(element,className=""){
const{left,top:top2,width,height}=element.getBoundingClientRect();const mark2=make("div",`mark ${className}`);Object.assign(
mark2.style,{left:`${left}px`,top:`${top2}px`,width:`${width}px`,height:`${height}px`});return mark2}function coversAControl(panel){
const{left,right,top:top2,bottom}=panel.getBoundingClientRect();const isControl=it=>CONTROLS.has(roleOf(it))||getComputedStyle(
it).cursor==="pointer";for(let x=left;x<=right;x+=12){for(const y of[top2,(top2+bottom)/2,bottom])if(closest(elementAt(x,
y),isControl))return true}return false}function drawPanel(state2){const mark2=(state2.picker?.marked??[]).map(element=>makeMark(
element,"next"));if(state2.pointedAt)mark2.push(makeMark(state2.pointedAt));if(window!==top&&mark2.length===0&&!root)return;
const shadow=attach();shadow.replaceChildren(...mark2);if(window!==top)return;for(const place2 of[corner,...CORNERS]){corner=
place2;const panel=makePanel(state2);shadow.replaceChildren(...mark2,panel);if(state2.isOpen||state2.tool&&!state2.picker||
!coversAControl(panel))return}}function removePanel(){if(!host.isConnected)return;root?.replaceChildren();host.remove();
askHooks("discard")}function panelAt(x,y){const isThere=element=>{const{left,right,top:top2,bottom}=element.getBoundingClientRect();
return x>=left&&x<=right&&y>=top2&&y<=bottom};if(![...root?.querySelectorAll(".panel")??[]].some(isThere))return void 0;
const button=[...root?.querySelectorAll("[data-button]")??[]].find(isThere);return button?.getAttribute("data-button")??
"panel"}var PRESS_EVENTS=["pointerdown","mousedown","pointerup","mouseup","click","dblclick","auxclick","contextmenu"];var state;
var ownsPress=false;function updatePanel({steps}){state={isOpen:false,tool:void 0,...state,steps};redrawPanel()}var PICK="\
expect";function showPicker({title,marked}){if(!title){state=void 0;ownsPress=false;return removePanel()}listenForPanel();
const elements2=marked.flatMap(handle=>elementOf(handle)??[]);if(!state)elements2[0]?.scrollIntoView({block:"nearest",behavior:"\
instant"});state={steps:[],isOpen:false,tool:PICK,...state,picker:{title,marked:elements2}};redrawPanel()}function holdTool({
tool}){if(state)Object.assign(state,{tool,pointedAt:void 0});redrawPanel()}function redrawPanel(){if(state&&document.readyState===
"complete")drawPanel(state)}function takeUp(tool){holdTool({tool});tell({tool})}function elementUnder(event){const[first]=event.
composedPath();const node=first instanceof Element?first:parentOf(first);return node?elementMeantBy(node):void 0}function useTool(tool,element){
if(state?.picker)return send({picked:seenElement(element)});endGesture();tell({asked:{point:{tool,element:introduce(element,
{isRead:tool==="remember"})}}});takeUp(null)}function onPress(event){if(!state)return;const button=panelAt(event.clientX,
event.clientY);const element=elementUnder(event);ownsPress=button!==void 0||Boolean(state.tool);if(button==="toggle"&&state.
picker){takeUp(state.tool?null:PICK)}else if(button==="toggle"){state.isOpen=!state.isOpen}else if(button==="undo"||button===
"finish"){endGesture();tell({asked:button})}else if(button&&button!=="panel"){takeUp(button===state.tool?null:button);state.
isOpen=false}else if(!button&&state.tool&&element){useTool(state.tool,element)}else if(!button&&state.isOpen){state.isOpen=
false}else{return}redrawPanel()}function onMove(event){if(!state||!(state.isOpen||state.tool))return;const button=panelAt(
event.clientX,event.clientY);const hovered=button==="panel"?void 0:button;const pointedAt=state.tool&&!button?elementUnder(
event):void 0;if(hovered===state.hovered&&pointedAt===state.pointedAt)return;Object.assign(state,{hovered,pointedAt});redrawPanel()}
function onEvent(event){if(!state||!event.isTrusted)return;clearCache();let isOwn=ownsPress&&event instanceof MouseEvent&&
(event.detail>0||event.type!=="click");if(event instanceof KeyboardEvent){isOwn=Boolean(state.tool)&&event.key==="Escape";
if(isOwn)takeUp(null)}else if(event.type==="pointerdown"){onPress(event);isOwn=ownsPress}else if(event.type==="pointermo\
ve"){onMove(event);isOwn=false}if(!isOwn)return;event.preventDefault();event.stopImmediatePropagation()}function keepFromPage(event){
if(event.target instanceof Node&&isPanel(event.target))event.stopImmediatePropagation()}function listenForPanel(){for(const type of[
...PRESS_EVENTS,"pointermove","keydown"])addEventListener(type,onEvent,true);for(const type of["beforetoggle","toggle"])
addEventListener(type,keepFromPage,true);addEventListener("load",redrawPanel)}function onValueChanged(event,node){if(isPressed(node))endPress();if(node.matches("input[type=file]"))onFilesChosen(node);else
onChanged(event,node)}var LISTENERS={pointerover:onPointerOver,pointerdown:onPointerDown,pointermove:onPointerMove,dragstart:onPointerMove,
pointerup(event,node){reportFieldLeft();onPointerUp(event,node)},contextmenu:endPress,dblclick:onDoubleClick,drop(event,node){
onDragEnd(event);onFilesDropped(event,node)},dragend:onDragEnd,wheel:onWheel,keydown:onKeyDown,keyup(){reportFieldLeft();
reportSoon()},focusin:(_,node)=>isField(node)&&isSecretField(node),beforeinput:onBeforeInput,paste:(event,node)=>recordPastedFiles(
event,node)||onPaste2(event,node),copy:onCopy2,input:onValueChanged,change:onValueChanged};function onPointingSends(){const hovered=hoveredElement();
clearCache();if(hovered)tell({pointed_at:introduce(elementMeantBy(hovered))})}var HOOK_LISTENERS={scripted:event=>scriptedEvents+=
event.detail?1:-1,chooser:event=>noteChooser(event.relatedTarget),picker:()=>recordUnsupported("file_picker",latestElement2()??
document.body),"pointing-sends":onPointingSends,leaves:()=>tell("leaves_by_script")};var PANEL_DELAY=150;var panelTimer=0;
var isRecording=false;var scriptedEvents=0;function startRecording(){askHooks("recording");isRecording=true;watchDocument()}
function beforeGesture(){clearCache();noteSecretFields()}function onResize(){noteOtherCause();notePageChange()}function onLeaving(){
clearCache();endPress();flushRecording()}function watchDocument(){if(!isRecording)return;listen();observer2.observe(document,
{subtree:true,childList:true,attributes:true,characterData:true})}function listen(){listenForPanel();for(const type of["\
pointerdown","keydown"])addEventListener(type,beforeGesture,{capture:true,passive:true});for(const type in HOOK_LISTENERS)
addEventListener(`${CHANNEL}-${type}`,HOOK_LISTENERS[type]);for(const type in LISTENERS)addEventListener(type,onEvent2,{
capture:true,passive:true});for(const type of["load","pageshow","popstate","transitionend","animationend"]){addEventListener(
type,notePageChange,true)}addEventListener("scroll",onScroll,{capture:true,passive:true});addEventListener("resize",onResize);
addEventListener("pagehide",onLeaving);addEventListener("blur",onLeaving)}var observer2=new MutationObserver(all=>{const records=all.
filter(record=>!isPanel(record.target)&&!isPanel(record.addedNodes[0]));if(records.length===0)return;if(records.some(record=>record.
target===document))listen();clearCache();const isPrompted=askHooks("prompted")??true;noteOrigin(records,isPrompted);noteAddedNodes(
records);noteDrawnNodes(records);noteRevealedControls();if(isPrompted)notePromptedChange();notePageChange();clearTimeout(
panelTimer);panelTimer=setTimeout(redrawPanel,PANEL_DELAY)});function onEvent2(event){const[first]=event.composedPath();
if(!(first instanceof Node)||!mayBeTeachers(event))return;const node=first instanceof Element?first:parentOf(first);if(!node)
return;clearCache();if(!event.type.endsWith("move")&&!event.type.endsWith("over"))noteOtherCause();LISTENERS[event.type](
event,node)}function mayBeTeachers(event){const[target]=event.composedPath();const tellsOfValue=event.type==="change"||event.
type==="input"&&target instanceof Element&&isField(target);return event.isTrusted||tellsOfValue&&scriptedEvents===0}function findBySelector({parts}){let found;for(const part of parts){const node=(found&&childAt(found,part))??findPart(part,
found?.shadowRoot??found??document);if(!(node instanceof Element))return null;found=node}return found?seenElement(controlAt(
found)??found):null}function findPart(part,scope){try{if(part.startsWith("xpath/")){const path=part.slice("xpath/".length);
return document.evaluate(path,scope,null,XPathResult.FIRST_ORDERED_NODE_TYPE).singleNodeValue}if(part.startsWith("frame/"))
return part===`frame${placeOfFrame(window)}`?document.documentElement:null;if(part.startsWith("pierce/"))return select(document,
part.slice("pierce/".length))[0];return scope.querySelector(part)}catch{return null}}var STRIDE=.8;function scrolls(element,inPopup){if(element.scrollHeight<=element.clientHeight+1||element.matches("textar\
ea"))return false;if(element===document.scrollingElement)return true;const{overflowY}=getComputedStyle(element);const hidesItems=inPopup&&
overflowY==="hidden"&&element.scrollHeight>element.clientHeight*1.5;return(overflowY==="auto"||overflowY==="scroll"||hidesItems)&&
isShown(element)}function listsOf(scope){if(!scope)return select(document,"*").filter(element=>scrolls(element,false));const isPopup=isFloating(
scope);const inside=[scope,...select(scope,"*")].filter(element=>scrolls(element,isPopup));if(inside.length>0||isPopup)return inside;
const around2=[...upFrom(parentOf(scope))].find(up=>scrolls(up,false));return around2?[around2]:[]}async function scrollLists({
within,scroll}){let moved=false;for(const list of listsOf(within?elementOf(within):void 0)){const from=list.scrollTop;const top2=scroll===
"rewind"?0:from+list.clientHeight*STRIDE;list.scrollTo({top:top2,behavior:"instant"});moved||=Math.abs(list.scrollTop-from)>=
1}if(moved)await nextFrame().then(nextFrame);return moved}async function reveal({handle}){const element=elementOf(handle);
if(!element?.isConnected)return"stale";const isTall=element.getBoundingClientRect().height>innerHeight/4;element.scrollIntoView(
{block:isTall?"end":"center",inline:"nearest",behavior:"instant"});if(element instanceof HTMLTextAreaElement)element.scrollTo(
{top:element.scrollHeight,behavior:"instant"});await nextFrame();return"done"}function leavePage(){location.replace("about:blank")}function emptyStorage(origin){window.name="";if(self.origin!==origin)
return false;sessionStorage.clear();localStorage.clear();return true}async function hasStores(){const{storage,storageBuckets}=navigator;
const filesIn=folder=>Array.fromAsync(folder.keys());const lists=[indexedDB.databases(),window.caches?.keys(),storage?.getDirectory().
then(filesIn),storageBuckets?.keys()];try{return(await Promise.all(lists)).some(list=>list?.length>0)}catch{return true}}
function clearClipboard(){const copyNothing=event=>{event.clipboardData?.setData("text/plain","");event.preventDefault()};
addEventListener("copy",copyNothing,{once:true});return document.execCommand("copy")}var NEVER=1e11;var PAGE_EVENTS=["be\
foreunload","unload","pagehide","visibilitychange","freeze","storage"];var ELEMENT_EVENTS=[...["blur","focusout","change",
"selectionchange"],...["pointerout","pointerleave","pointermove","mouseout","mouseleave","mousemove"],...FRAME_EVENTS];function isIdle(){
if(document.readyState!=="complete"||askHooks("routes")!==false||askHooks("observes")!==false)return false;if(askHooks("\
hears",PAGE_EVENTS,document)!==false||askHooks("hears",ELEMENT_EVENTS)!==false)return false;return roots().length===1&&askHooks(
"status").quietFor>NEVER&&document.getAnimations().length===0}function keepEventsFromPage(){for(const type of ELEMENT_EVENTS)
addEventListener(type,event=>event.stopImmediatePropagation(),true)}function emptyIfIdle({origin,blank_path}){if(!isIdle()||
!emptyStorage(origin))return false;keepEventsFromPage();const address=new URL(location.href);address.pathname=blank_path;
history.replaceState(null,"",address);return true}var answerTo=request=>new Promise((resolve,reject)=>{request.onsuccess=
()=>resolve(request.result);request.onerror=()=>reject(request.error)});async function saveStore(store){const indexes=[...store.
indexNames].map(name=>store.index(name)).map(({name,keyPath,unique,multiEntry})=>({name,keyPath,unique,multiEntry}));const[
keys,values]=await Promise.all([answerTo(store.getAllKeys()),answerTo(store.getAll())]);return{name:store.name,keyPath:store.
keyPath,autoIncrement:store.autoIncrement,indexes,keys,values}}async function saveStorage(){const stored={local:Object.entries(
localStorage),session:Object.entries(sessionStorage),databases:[]};for(const{name="",version=1}of await indexedDB.databases()){
const database=await answerTo(indexedDB.open(name));const stores=await Promise.all([...database.objectStoreNames].map(store=>saveStore(
database.transaction(store).objectStore(store))));stored.databases.push({name,version,stores});database.close()}return Object.
values(stored).some(list=>list.length>0)?stored:null}async function restoreStorage({stored}){const{local,session,databases}=stored;
for(const[key,value]of local)localStorage.setItem(key,value);for(const[key,value]of session)sessionStorage.setItem(key,value);
for(const{name,version,stores}of databases){const opening=indexedDB.open(name,version);opening.onupgradeneeded=()=>{for(const{
name:name2,keyPath,autoIncrement,indexes,keys,values}of stores){const store=opening.result.createObjectStore(name2,{keyPath,
autoIncrement});for(const index of indexes)store.createIndex(index.name,index.keyPath,index);values.forEach((value,at)=>store.
put(value,keyPath===null?keys[at]:void 0))}};(await answerTo(opening)).close()}return databases.length>0}var MAX_SHOWN=1500;var MAX_HIDDEN=400;var MAX_LINES=1e3;var MAX_TEXT5=300;var PLAIN=["generic","none"];function looksClickable(element){
const hasHand=it=>it!==null&&getComputedStyle(it).cursor==="pointer";const saysSo=element.matches("a,[onclick],[aria-has\
popup],[aria-expanded]");if(element.matches("html,body,label")||!(saysSo||hasHand(element)&&!hasHand(parentOf(element))))
return false;if(closest(parentOf(element),up=>up.matches("a[href],button")))return false;const controls=select(element,"\
*").filter(part=>CONTROLS.has(roleOf(part)));return controls.length!==1||fold(rawText(controls[0]))!==fold(rawText(element))}
function mayBeRecord(element){if(element.childElementCount<2||element.matches("html,body"))return false;const text=rawText(
element);return text.length<20*MAX_TEXT5&&fold(text).length<=3*MAX_TEXT5}function isShortText(element){if(element.childElementCount>
0||element.matches("script,style,label"))return false;const text=fold(rawText(element));const saysTheSame=up=>!PLAIN.includes(
roleOf(up))&&fold(rawText(up))===text;return text!==""&&text.length<=MAX_TEXT5/3&&![...upFrom(parentOf(element))].slice(
0,3).some(saysTheSame)}function visibleLines(){const lines=[];let line="";const endLine=()=>{if(fold(line))lines.push(fold(
line));line=""};const visit=element=>{if(lines.length>=MAX_LINES||element.matches("script,style,select,textarea"))return;
const{display}=getComputedStyle(element);if(display==="none")return;const isBlock=display!=="inline"&&display!=="content\
s"||element.localName==="br";if(isBlock)endLine();for(const child of childrenOf(element)){if(child instanceof Element)visit(
child);else if(child instanceof Text&&(!child.data.trim()||isReadable(child)))line+=child.data}if(isBlock)endLine()};if(document.
body)visit(document.body);return lines}function hiddenName(element){const labels=labelsOf(element).map(rawText).join(" ");
const words=[element.getAttribute("aria-label"),labels,element.matches("select")?"":rawText(element)];return fold(words.
find(it=>it?.trim())??element.getAttribute("title")??"").slice(0,MAX_TEXT5)}function chooseElements(){const all=select(document.
body??document,"*");const chosen=new Map;const counts={shown:0,hidden:0};for(const element of all){if(element instanceof
SVGElement&&element.ownerSVGElement&&element.localName!=="a")continue;const role=roleOf(element);const isControl=CONTROLS.
has(role)||isRendered(element)&&looksClickable(element);if(!isControl&&PLAIN.includes(role)&&!isShortText(element))continue;
const hidden=!isPerceivable(element);if(hidden?!isControl||element.matches("option"):!isControl&&isInMuteIcon(element))continue;
const count=hidden?counts.hidden+=1:counts.shown+=1;if(count<=(hidden?MAX_HIDDEN:MAX_SHOWN))chosen.set(element,{hidden,isControl})}
const visited=new Set;for(const[control]of[...chosen].filter(([,entry])=>entry.isControl)){for(const up of upFrom(parentOf(
control))){if(visited.has(up))break;visited.add(up);if(!chosen.has(up)&&mayBeRecord(up)&&isPerceivable(up))chosen.set(up,
{hidden:false,isControl:false})}}const inOrder=new Map;for(const element of all){const entry=chosen.get(element);if(entry)
inOrder.set(element,entry)}return inOrder}function takeSurvey({base,test_id_attribute}){handles.base=base;const chosen=chooseElements();
const elements2=[...chosen].map(([element,{hidden,isControl}])=>{const described=describe(element);const ancestors=[...upFrom(
parentOf(element))].filter(up=>chosen.has(up)).map(handleOf);const name=hidden?hiddenName(element):described.name.slice(
0,MAX_TEXT5);const takesValue=described.kind!==void 0||described.checked!==void 0;const near=!hidden&&isControl&&(takesValue||
!name)?nearText(element):void 0;const text=hidden?name:textOf(element,MAX_TEXT5);const hasTraits=isControl||element.childElementCount===
0&&element.matches("[id],[class],[data-testid]");const traits=hasTraits?{...traitsOf(element,test_id_attribute),clickable:isControl}:
{};return{element:{...described,name,text,near,ancestors},traits,structure:{},hidden}});return{url:location.href,lines:visibleLines(),
elements:elements2}}function pathOf2(element){const root2=element.getRootNode();const tag=element.localName;const byTag=cached(root2,()=>new Map);
const alike=byTag.get(tag)??root2.querySelectorAll(CSS.escape(tag));byTag.set(tag,alike);const place2={tag,nth:placeAmong(
alike,element),of:alike.length};return root2 instanceof ShadowRoot?[...pathOf2(root2.host),place2]:[place2]}function placeAmong(elements2,element){
let low=0;let high=elements2.length-1;while(low<high){const middle=low+high>>1;if(isBefore(elements2[middle],element))low=
middle+1;else high=middle}return low}var isBefore=(one,other)=>(one.compareDocumentPosition(other)&Node.DOCUMENT_POSITION_FOLLOWING)!==
0;var MAX_CHANGED=50;var EVERYTHING={subtree:true,childList:true,attributes:true,characterData:true};var withNewContent=new Set;
var withNewAttributes=new Set;var watched=new Set;var observer3;function stopWatching(){observer3?.disconnect();watched.
clear()}function note(records){for(const{type,target}of records){if(type==="attributes")withNewAttributes.add(target);else
withNewContent.add(type==="childList"?target:target.parentNode??target);if(withNewContent.size+withNewAttributes.size>MAX_CHANGED)
return stopWatching()}}function takeChanges(){observer3??=new MutationObserver(note);note(observer3.takeRecords());const isWhole=!watched.
has(document)||withNewContent.has(document)||withNewContent.has(document.documentElement);for(const root2 of roots()){if(watched.
has(root2))continue;watched.add(root2);withNewContent.add(root2);observer3.observe(root2,EVERYTHING)}const taken=isWhole?
wholeDocument():{changes:changedParts()};withNewContent.clear();withNewAttributes.clear();return taken}function wholeDocument(){
const top2=document.documentElement;const doctype=document.compatMode==="BackCompat"?"":"<!doctype html>";return{html:doctype+
contentOf3(top2),changes:[{path:pathOf2(top2),attributes:attributesOf(top2)}]}}function changedParts(){const changed=[...new Set(
[...withNewContent,...withNewAttributes])];const outermost=changed.filter(node=>node.isConnected&&!isInNewContent(node));
const byRoot=Map.groupBy(outermost,node=>node.getRootNode());const changes=[];for(const root2 of roots()){for(const node of byRoot.
get(root2)?.sort((one,other)=>isBefore(one,other)?-1:1)??[]){if(node instanceof ShadowRoot)changes.push({path:pathOf2(node.
host),shadow_html:contentOf3(node)});if(!(node instanceof Element)||node.localName==="script")continue;changes.push({path:pathOf2(
node),html:withNewContent.has(node)?contentOf3(node):null,attributes:withNewAttributes.has(node)?attributesOf(node):null})}}
return changes}function isInNewContent(node){const parent=(node instanceof ShadowRoot?node.host:node).parentNode;return parent!==
null&&(withNewContent.has(parent)||isInNewContent(parent))}function contentOf3(node){const shadowRoots=roots().filter(root2=>root2 instanceof
ShadowRoot);return node.getHTML({shadowRoots:shadowRoots.filter(root2=>root2.host!==node)}).toWellFormed()}var attributesOf=element=>element.
getAttributeNames().map(name=>({name,value:element.getAttribute(name)?.toWellFormed()??""}));var STATEFUL="input,textarea,select,iframe,frame,dialog[open],:popover-open";var MAX_STATEFUL=300;var WITHOUT_TEXT=["hid\
den","button","submit","reset","image"];var PASSWORD="********";var touched=new Set;var heard=new WeakSet;var lastTarget;
function onScroll2({target}){if(target instanceof Element)touched.add(target)}function takeStates({target:handle,near_misses}){
const states=[];const add=(element,state2)=>{if(state2&&element?.isConnected)states.push({path:pathOf2(element),...state2})};
const target=handle?elementOf(handle):void 0;if(target)touched.add(target);for(const element of statefulElements())add(element,
stateOf3(element));for(const element of[document.scrollingElement,...touched]){if(element?.scrollLeft||element?.scrollTop)
add(element,{scroll:[element.scrollLeft,element.scrollTop]})}const focus=focused();if(focus!==document.body)add(focus,{is_focused:true});
if(lastTarget?.matches(":hover"))add(lastTarget,{is_hovered:true});add(target,{is_target:true});for(const[at,miss]of near_misses.
entries())add(elementOf(miss),{near_miss:at+1});lastTarget=target??lastTarget;return states}function statefulElements(){
const elements2=new Set;for(const root2 of roots()){if(!heard.has(root2))root2.addEventListener("scroll",onScroll2,{capture:true,
passive:true});heard.add(root2);for(const element of root2.querySelectorAll(STATEFUL)){if(elements2.size>=MAX_STATEFUL)break;
elements2.add(element)}}for(const element of touched)elements2.add(element);return elements2}function stateOf3(element){
if(element instanceof HTMLInputElement)return stateOfInput(element);if(element instanceof HTMLTextAreaElement)return{value:element.
value.toWellFormed()};if(element instanceof HTMLSelectElement)return{selected:Array.from(element.selectedOptions,it=>it.
index)};if(frameIds.has(element))return{frame:frameIds.get(element)};return element.matches(":modal,:popover-open")?{is_on_top:true}:
void 0}function stateOfInput({type,value,checked,defaultChecked,files:files2}){if(type==="checkbox"||type==="radio")return checked===
defaultChecked?void 0:{checked};if(value===""||WITHOUT_TEXT.includes(type))return void 0;if(files2)return{value:Array.from(
files2,file=>file.name).join("\n")};return{value:type==="password"?PASSWORD:value.toWellFormed()}}var unsent;var documentNumber=0;function takeSnapshot(moment){try{if(moment.document!==documentNumber)forgetSnapshots();
documentNumber=moment.document;if(!unsent)listenForLeaving();unsent??={frame:moment.frame,document:moment.document,snapshots:[]};
const about={moment:moment.number,url:location.href,base:document.baseURI};unsent.snapshots.push({...about,...takeChanges(),
states:takeStates(moment)})}catch{stopWatching()}}function listenForLeaving(){window.navigation?.addEventListener("navig\
ate",onNavigate2);addEventListener("pagehide",sendSnapshots,true)}function onNavigate2(event){if(!event.destination.sameDocument)
sendSnapshots()}function sendSnapshots(){if(!unsent)return;send({snapshots:{...unsent,inserted_styles:insertedStyles(),adopted_styles:adoptedStyles()}});
unsent=void 0}function forgetSnapshots(){unsent=void 0;stopWatching()}var rulesOf2=sheet=>Array.from(sheet?.cssRules??[],
rule=>rule.cssText).join("\n").toWellFormed();function insertedStyles(){const empty=document.querySelectorAll("style:emp\
ty");return Array.from(empty,style=>rulesOf2(style.sheet))}function adoptedStyles(){const byTag=new Map;for(const root2 of roots()){
const tag=root2 instanceof ShadowRoot?root2.host.localName:"";if(byTag.has(tag)||root2.adoptedStyleSheets.length===0)continue;
byTag.set(tag,{tag,css:root2.adoptedStyleSheets.map(rulesOf2).join("\n")})}return[...byTag.values()]}async function readAsset({
url,may_fetch}){try{const response=await fetch(url,may_fetch?{cache:"force-cache"}:{cache:"only-if-cached",mode:"same-or\
igin"});if(!response.ok)return null;const reader=new FileReader;reader.readAsDataURL(await response.blob());await new Promise(
resolve=>reader.onloadend=resolve);return`${reader.result}`.split(",").at(-1)}catch{return null}}var CALLS={takeLook,getHints,takeSurvey,getTraits,findHidden,getSaid,scrollLists,reveal,nameFrame({frame},element){if(element)
frameIds.set(element,frame)},renewDocument,injectDrift,followGuest,listPossibleHosts,openRoot,listTexts,prepareScreenshot,
endScreenshot,holdMessages:held=>askHooks("holdMessages",held),deliver:message=>void dispatchEvent(new CustomEvent(`${CHANNEL}\
-deliver`,{detail:JSON.stringify(message)})),beginAction:({kind})=>markStart(kind),preparePointer,reachDrop,prepareDrop,
cancelDrag,prepareFill,finishSlider:call=>setPicked({...call,unless_held:true}),insertText,paste,prepareKeys,prepareSelect,
undoSelect,prepareUpload,blur,reach,pointThroughFrame,stopIfSlipped,stopInput,isStopped,isDragging,endGuard,prepareChooser,
prepareFileDrop,checkFileDrag,endFileDrop,getTitle:()=>document.title,catchPaste,takePaste,pasteOnly,sendSnapshots,readAsset,
emptyStorage:({origin})=>emptyStorage(origin),emptyIfIdle(call){forgetSnapshots();return emptyIfIdle(call)},leavePage(){
forgetSnapshots();leavePage()},hasStores,clearClipboard,saveStorage,restoreStorage,startRecording,flushRecording,readPage,
getUploadedFile,updatePanel,showPicker,holdTool,findBySelector};var knownDocument=document;function renewDocument(){if(knownDocument===
document)return;knownDocument=document;document.addEventListener(CHANNEL,()=>{},true);askHooks("renew");watchDocument()}
var onChanged2=()=>send("changed");var onOutlivesPage=()=>send("outlives_page");var onStartedWorker=()=>send("started_wo\
rker");var onSocketMessage=event=>send({on_socket:JSON.parse(event.detail)});var onStandIn=event=>send({stand_in:JSON.parse(
event.detail)});var onRoutine=event=>send({routine:event.detail});var onLongPoll=event=>event.detail&&send({long_poll:event.
detail});function keepListening(){listenForClipboard();listenForFiles();listenForGuard();addEventListener(`${CHANNEL}-ch\
anged`,onChanged2);addEventListener(`${CHANNEL}-outlives-page`,onOutlivesPage);addEventListener(`${CHANNEL}-started-work\
er`,onStartedWorker);addEventListener(`${CHANNEL}-on-socket`,onSocketMessage);addEventListener(`${CHANNEL}-stand-in`,onStandIn);
addEventListener(`${CHANNEL}-routine`,onRoutine);addEventListener(`${CHANNEL}-long-poll`,onLongPoll)}keepListening();Object.
assign(globalThis,{teachreplay(name,call,element,moment){clearCache();keepListening();renewDocument();if(moment)takeSnapshot(
moment);return CALLS[name](call,element)}});
