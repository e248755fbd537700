var{apply,construct,defineProperty}=Reflect;var{getOwnPropertyDescriptor}=Reflect;var keysOf=Object.keys;var NativeProxy=Proxy;
var NativeUrl=URL;var detach=method=>(self,...args)=>apply(method,self,args);var page=window;var listen=detach(EventTarget.
prototype.addEventListener);var dispatch=detach(EventTarget.prototype.dispatchEvent);var pathOf=detach(Event.prototype.composedPath);
var rootOf=detach(Node.prototype.getRootNode);var then=detach(Promise.prototype.then);var sourceOf=detach(Function.prototype.
toString);var matches=detach(RegExp.prototype.exec);var weakGet=detach(WeakMap.prototype.get);var weakSet=detach(WeakMap.
prototype.set);var post=detach(MessagePort.prototype.postMessage);var observe=detach(MutationObserver.prototype.observe);
var takeRecords=detach(MutationObserver.prototype.takeRecords);var now=performance.now.bind(performance);var{parse,stringify}=JSON;
var NativeEvent=CustomEvent;var NativeChannel=MessageChannel;var wholeAddress=address=>NativeUrl.canParse(address,document.
baseURI)?new NativeUrl(address,document.baseURI).href:void 0;var getterOf=(owner,name)=>detach(getOwnPropertyDescriptor(
owner,name)?.get);function hookMethod(owner,name,handler){if(typeof owner?.[name]!=="function")return;owner[name]=new NativeProxy(
owner[name],{apply:(native,self,args)=>handler(()=>apply(native,self,args),self,args)})}function beforeCalls(owner,names,note){
for(const name of names){hookMethod(owner,name,call=>{note();return call()})}}function beforeAccess(owner,names,half,note){
for(const name of names){hookProperty(owner,name,half,call=>{note();return call()})}}function hookClass(name,created){if(typeof page[name]!==
"function")return;page[name]=new NativeProxy(page[name],{construct(native,args,target){const instance=construct(native,args,
target);created(instance);return instance}});page[name].prototype.constructor=page[name]}function hookProperty(owner,name,half,handler){
const descriptor=getOwnPropertyDescriptor(owner,name);if(!descriptor?.[half])return;hookMethod(descriptor,half,handler);
defineProperty(owner,name,descriptor)}var invoke=apply;var LONGEST_CHAIN=24;var OWED_FOR=5e3;var SHORTEST_PAUSE=100;var LONGEST_REMAINDER=5;var UNKNOWN={action:0,countsAsEffect:false,
repeats:false};var BACKGROUND={action:0,countsAsEffect:false,repeats:true};var state={cause:UNKNOWN,action:0,actionKind:"",
typedAt:-Infinity,changedAt:0,failures:0,changed:false,requested:false,hasUntrackedWork:document.documentElement!==null&&
document.URL!=="about:blank",changesByItself:false,usesFrames:false,observesFrames:false,watched:false};var pending=Object.
create(null);var serial=0;var afterTask=new NativeChannel;var resetIsQueued=false;afterTask.port1.onmessage=()=>{resetIsQueued=
false;state.cause=UNKNOWN};function runFor(cause){state.cause=cause;if(!resetIsQueued)post(afterTask.port2,0);resetIsQueued=
true}function currentCause(){if(state.cause!==UNKNOWN||state.action===0||state.changesByItself)return state.cause;for(const id in pending)
if(pending[id].cause.action!==state.action)return UNKNOWN;return{action:state.action,countsAsEffect:true,repeats:false}}
function causeOfNewWork(key,callback,delay=0){const parent=currentCause();if(parent.repeats)return parent;let rounds=0;let length=0;
for(let up=parent;up;up=up.parent){if(up.key===key)rounds+=callback&&up.callback===callback?2:1;length+=1}const isRemainder=parent.
owedUntil!==void 0&&delay>0&&delay<LONGEST_REMAINDER;return{action:parent.action,countsAsEffect:parent.countsAsEffect,pointing:parent.
pointing,owedUntil:callback?parent.owedUntil:void 0,answered:!callback||parent.answered&&delay<SHORTEST_PAUSE,onChange:parent.
onChange,repeats:rounds>1&&!isRemainder||length>LONGEST_CHAIN,key,callback,parent}}var isOfLatestAction=(cause=state.cause)=>cause.
countsAsEffect&&cause.action===state.action;var isRoutine=()=>state.cause.repeats||(state.cause===UNKNOWN?state:state.cause).
action<=1;function reportChange(){if(!state.watched)return;state.watched=false;dispatch(window,new NativeEvent(`${CHANNEL}\
-changed`))}function beginWork(kind,cause){const id=addWork({kind,cause,since:now()});return()=>endWork(id)}function addWork(work){
serial+=1;pending[`work${serial}`]=work;return`work${serial}`}function endWork(id){const work=pending[id];delete pending[id];
if(!work||work.cause.repeats)return;if(work.kind==="request")state.changedAt=now();reportChange()}function noteRequest(){
if(state.cause.pointing)dispatch(window,new NativeEvent(`${CHANNEL}-pointing-sends`));if(isOfLatestAction(currentCause()))
state.requested=true}var WATCHED={subtree:true,childList:true,characterData:true,attributes:true,attributeOldValue:true,characterDataOldValue:true};
var PRESSES=["pointerdown","mousedown","pointerup","mouseup","click","dblclick","auxclick","contextmenu","keydown","keyp\
ress","keyup","beforeinput","dragstart","dragenter","dragover","drop","dragend"];var EDITS=["input","change","reset","to\
ggle"];var MOVES=["pointerover","pointerout","pointerenter","pointerleave","pointermove","mouseover","mouseout","mouseen\
ter","mouseleave","mousemove"];var FOCUS=["focus","blur","focusin","focusout"];var DRAWING=["clearRect","fillRect","stro\
keRect","drawImage","putImageData","stroke","fill","fillText"];var PANEL="teachreplay-panel";var OWED_FOR_ENTER=1500;var TYPING_SLACK=250;
var MOST_ATTRIBUTES=200;var BUTTONS="a, button, [role=button], input[type=button], input[type=submit]";var{ELEMENT_NODE,
TEXT_NODE,DOCUMENT_FRAGMENT_NODE:SHADOW_ROOT_NODE}=Node;var field=null;var lastField=null;var isButtonClicked=false;var attributes=[];
var actedOn=null;var changedElsewhere=false;function isActionsDoing(){if(state.cause===UNKNOWN&&state.action===0)state.changesByItself||=
document.readyState==="complete";return isOfLatestAction(currentCause())}function reportTouch(node){if(state.actionKind===
"drag"&&node)dispatch(node,new NativeEvent(`${CHANNEL}-touched`,{composed:true}))}function noteChange(node){if(!state.cause.
repeats)state.changedAt=now();state.cause.onChange?.();if(isActionsDoing()){state.changed=true;reportTouch(node)}reportChange()}
var version=0;function noteGrowth(records){for(let at=0;at<records.length;at+=1){const added=records[at].addedNodes;if(added.
length>1||added[0]?.nodeType===ELEMENT_NODE){version+=1;return}}}function currentVersion(){noteMutations(takeRecords(observer));
return version}function isSameText({addedNodes:added,removedNodes:removed}){return added.length===1&&removed.length===1&&
added[0].nodeType===TEXT_NODE&&added[0].nodeValue===removed[0].nodeValue}function rememberAttribute(element,name,old){for(let at=0;at<
attributes.length;at+=1){if(attributes[at].element===element&&attributes[at].name===name)return}attributes[attributes.length]=
{element,name,old}}function noteEffect(record){const{type,target,attributeName,oldValue}=record;changedElsewhere||=!actedOn?.
contains(target)&&attributeName!=="class";if(state.changed||field?.contains(target)&&attributeName!=="aria-expanded")return;
if(attributeName&&attributes.length<MOST_ATTRIBUTES){rememberAttribute(target,attributeName,oldValue)}else{state.changed=
type==="characterData"?oldValue!==target.nodeValue:!isSameText(record)}}function noteMutations(records){if(records.length===
0)return;noteGrowth(records);if(!state.cause.repeats)state.changedAt=now();state.cause.onChange?.();if(isActionsDoing()){
for(let at=0;at<records.length;at+=1){if(state.changed&&changedElsewhere&&state.actionKind!=="drag")break;reportTouch(records[at].
target);noteEffect(records[at])}}reportChange()}var observer=new MutationObserver(noteMutations);function observeDocument(){
version+=1;observe(observer,document,WATCHED)}observeDocument();var attached=new WeakMap;var wasAttached=root=>weakGet(attached,
root)===true;hookMethod(Element.prototype,"attachShadow",call=>{const root=call();version+=1;observe(observer,root,WATCHED);
weakSet(attached,root,true);return root});function watchSetters(owner,names){for(const name of names){hookProperty(owner,
name,"set",(call,self)=>{const old=self[name];call();if(self[name]!==old&&self!==field)noteChange(self)})}}watchSetters(
HTMLInputElement.prototype,["value","checked"]);watchSetters(HTMLTextAreaElement.prototype,["value"]);watchSetters(HTMLSelectElement.
prototype,["value","selectedIndex"]);for(const name of DRAWING){hookMethod(CanvasRenderingContext2D.prototype,name,(call,self)=>{
noteChange(self?.canvas);return call()})}beforeCalls(HTMLMediaElement.prototype,["play","pause"],noteChange);beforeCalls(
Element.prototype,["scrollIntoView","scrollTo","scrollBy","requestFullscreen"],noteChange);beforeCalls(window,["scrollTo",
"scrollBy","print"],noteChange);var scripted=0;var mouseDownCause;for(const name of["focus","blur"]){hookMethod(HTMLElement.
prototype,name,call=>{scripted+=1;try{return call()}finally{scripted-=1}})}var groups=Object.create(null);for(const group of[
PRESSES,EDITS,MOVES,FOCUS]){for(const type of group)groups[type]=group}function isOnTheWay({type,buttons}){const{actionKind}=state;
const isPull=actionKind==="drag"&&buttons!==0&&(type==="pointermove"||type==="mousemove");if(groups[type]===MOVES)return actionKind!==
"hover"&&!isPull;const isKey=type==="keydown"||type==="keyup";return(groups[type]===FOCUS||isKey)&&(actionKind==="click"||
actionKind==="drag")}function isTyping({type,key,ctrlKey,metaKey}){if(state.actionKind!=="text"&&state.actionKind!=="key\
s")return false;if(key===void 0)return type==="input"||type==="beforeinput"||type==="change";return key==="Backspace"||key===
"Delete"||key.length===1&&!ctrlKey&&!metaKey}function owedUntil(event){if(isTyping(event))return now()+OWED_FOR+TYPING_SLACK;
const isEnterInField=event.key==="Enter"&&pathOf(event)[0]instanceof NativeInput;return isEnterInField?now()+OWED_FOR_ENTER+
TYPING_SLACK:void 0}function onInput(event){if(state.action===0||scripted>0||event.target.localName===PANEL)return;const group=groups[event.
type];const hasCause=state.cause!==UNKNOWN;if(group===FOCUS&&isOfLatestAction()&&state.cause!==mouseDownCause)return;if(hasCause&&
!event.isTrusted)return;const onTheWay=isOnTheWay(event);const isOtherWork=hasCause&&state.cause.action!==state.action;const bringsFiles=group===
EDITS&&pathOf(event)[0].type==="file";if(isOtherWork&&group!==PRESSES&&!onTheWay&&!bringsFiles)return;if(isTyping(event))
state.typedAt=now();const pointing=group===MOVES;runFor({action:state.action,countsAsEffect:!onTheWay,repeats:false,pointing,
owedUntil:owedUntil(event)});if(event.type==="mousedown")mouseDownCause=state.cause;if(group===EDITS&&pathOf(event)[0]!==
field&&!isLeftForButton(event))noteChange(pathOf(event)[0])}function isLeftForButton(event){return event.type==="change"&&
isButtonClicked&&pathOf(event)[0]===lastField}function onFilesChosen(){if(state.action>0)runFor({action:state.action,countsAsEffect:true,
repeats:false})}var NativeInput=HTMLInputElement;function followChooser(call,self){if(self instanceof NativeInput&&!self.
isConnected){listen(self,"input",onFilesChosen,true);listen(self,"change",onFilesChosen,true)}return call()}hookMethod(HTMLElement.
prototype,"click",followChooser);hookMethod(HTMLInputElement.prototype,"showPicker",followChooser);function listenForInput(){
for(const type in groups)listen(window,type,onInput,{capture:true,passive:true})}function watchShadowRoot(root){observe(
observer,root,WATCHED);for(const type in groups){if(groups[type]===FOCUS||groups[type]===MOVES)listen(root,type,onInput,
{capture:true,passive:true})}}function beginAction(actionKind,path){noteMutations(takeRecords(observer));for(let at=0;at<
path.length;at+=1)if(path[at].nodeType===SHADOW_ROOT_NODE)watchShadowRoot(path[at]);state.action+=1;state.actionKind=actionKind;
state.changed=false;state.requested=false;state.cause=UNKNOWN;field=actionKind==="text"&&path[0].nodeType===ELEMENT_NODE?
path[0]:null;lastField=field??lastField;isButtonClicked=actionKind==="click"&&path[0]!==lastField&&!!path[0].closest?.(BUTTONS);
attributes=[];actedOn=path[0].nodeType===ELEMENT_NODE?path[0]:null;changedElsewhere=false}function hasReacted(){noteMutations(
takeRecords(observer));for(const id in pending){const{kind,cause}=pending[id];if(kind!=="task"&&cause.countsAsEffect&&cause.
action===state.action)return true}return changedElsewhere||state.requested}function discardMutations(){noteGrowth(takeRecords(
observer))}function hasChanged(){noteMutations(takeRecords(observer));for(let at=0;at<attributes.length;at+=1){const{element,
name,old}=attributes[at];const value=element.getAttribute(name);if(name==="class"||name==="style"?(value??"")!==(old??""):
value!==old)return true}return state.changed}var FOLLOW_UP=1e3;var HABIT=2;var NEWS=2;var MOST_SHAPES=100;var SHAPE_LENGTH=400;var talks=new WeakMap;function shapeOf(data){
if(typeof data!=="string")return`${data?.byteLength??data?.size??keysOf(data??{})} ${data?.type}`;let shape="";for(let at=0;at<
data.length&&at<SHAPE_LENGTH;at+=1){if(!matches(/\d/,data[at]))shape+=data[at]}return shape}function oldestOwed({owed}){
for(let at=0;at<owed.length;at+=1)if((pending[owed[at]]?.until??0)>now())return owed[at];owed.length=0;return void 0}function expectAnswer(connection,data){
const talk=weakGet(talks,connection);const cause=causeOfNewWork(connection);if(!talk||cause.action===0||cause.repeats||cause.
pointing)return;const shape=shapeOf(data);if(talk.unanswered[shape]<now())return;const isLikely=!cause.onChange&&(talk.isSocket||
talk.hasSpoken);const until=now()+(isLikely?OWED_FOR:FOLLOW_UP);talk.unanswered[shape]=until;talk.owed[talk.owed.length]=
addWork({kind:"answer",cause,since:now(),until})}function onMessage(talk,data){const id=oldestOwed(talk);const shape=shapeOf(
data);const count=talk.unasked[shape]??0;talk.hasSpoken=true;if(count>=HABIT)return;talk.unanswered=Object.create(null);
if(id===void 0){if(count>0||keysOf(talk.unasked).length<MOST_SHAPES)talk.unasked[shape]=count+1;if(keysOf(talk.news).length<
NEWS)runFor({...BACKGROUND,onChange:()=>talk.news[shape]=true});return}const work=pending[id];const soon=now()+FOLLOW_UP;
const waitBriefly=()=>{if(soon<(work.until??0))work.until=soon};const mayBeNews=keysOf(talk.news).length>=NEWS;const hasShownNothing=state.
actionKind==="click"&&!hasChanged();runFor({...work.cause,onChange:mayBeNews?waitBriefly:()=>endWork(id)});const mayBeReceipt=talk.
isSocket&&id===talk.owed[talk.owed.length-1];if(!mayBeReceipt)return endWork(id);if(!hasShownNothing)waitBriefly()}function onOpen(talk){
const id=oldestOwed(talk);if(id===void 0)return;runFor({...pending[id].cause,key:void 0});endWork(id)}function followAnswers(connection,kind){
const isSocket=kind==="WebSocket";const table=()=>Object.create(null);const talk={isSocket,hasSpoken:false,owed:[],unasked:table(),
news:table(),unanswered:table()};weakSet(talks,connection,talk);listen(connection,"message",event=>onMessage(talk,event.
data));if(isSocket)listen(connection,"open",()=>onOpen(talk));const giveUp=()=>{for(let at=0;at<talk.owed.length;at+=1)endWork(
talk.owed[at])};listen(connection,"close",giveUp);listen(connection,"error",giveUp);if(kind!=="Worker")expectAnswer(connection)}var HELD_FOR=1e3;var answeredRounds=Object.create(null);function followsFrom(earlier){for(let up=state.cause;up;up=up.parent){
if(up===earlier)return true}return false}function beginRequest(method,address,body){const shape=`${method} ${shapeOf(address)}\
 ${typeof body==="string"?shapeOf(body):""}`;const isNextRound=followsFrom(answeredRounds[shape]);if(isNextRound)dispatch(
window,new NativeEvent(`${CHANNEL}-long-poll`,{detail:wholeAddress(address)}));const cause=isNextRound?{...BACKGROUND}:causeOfNewWork(
matches(/^[^?]*/,address)[0]);const began=now();const isFromLoading=state.action===0&&!cause.repeats;const onAnswer=()=>{
const wasHeldOpen=isFromLoading&&state.action>0&&now()-began>=HELD_FOR;if(isNextRound||wasHeldOpen)answeredRounds[shape]=
cause};return{cause,onAnswer}}var LOADING_EVENTS=["readystatechange","progress","load","error","timeout","loadend"];var loadCauses=new WeakMap;var opened=new WeakMap;
var onAnswers=new WeakMap;var isOpening=false;function noteStatus({action,repeats},status){if(action>0&&!repeats&&status>=
400&&status!==404)state.failures+=1}function followPromise(promise,cause){const done=beginWork("request",cause);const onFulfilled=value=>{
done();runFor(cause);return value};const onRejected=error=>{done();runFor(cause);throw error};return then(promise,onFulfilled,
onRejected)}function followEvents(target,types){const onEvent=()=>{if(!isOpening)runFor(weakGet(loadCauses,target)??BACKGROUND)};
for(let at=0;at<types.length;at+=1)listen(target,types[at],onEvent)}function followLoad(target,cause,call){weakSet(loadCauses,
target,cause);const done=beginWork("request",cause);listen(target,"loadend",done,{once:true});try{return call()}catch(error){
done();throw error}}function followMethods(owner,names){for(const name of names)hookMethod(owner,name,call=>followPromise(
call(),state.cause))}function hookXmlHttpRequest(){hookClass("XMLHttpRequest",request=>{followEvents(request,LOADING_EVENTS);
listen(request,"readystatechange",()=>{if(request.readyState!==request.DONE||request.status===0)return;noteStatus(state.
cause,request.status);weakGet(onAnswers,request)?.()})});hookMethod(XMLHttpRequest.prototype,"open",(call,self,args)=>{weakSet(
opened,self,{method:`${args[0]}`,address:`${args[1]}`});isOpening=true;try{return call()}finally{isOpening=false}});hookMethod(
XMLHttpRequest.prototype,"send",(call,self,args)=>{noteRequest();const{method="",address=""}=weakGet(opened,self)??{};const{
cause,onAnswer}=beginRequest(method,address,args[0]);weakSet(onAnswers,self,onAnswer);return followLoad(self,cause,call)})}
function hookRequests(){hookMethod(page,"fetch",(call,_,args)=>{noteRequest();const address=`${args[0]?.url??args[0]}`;const method=args[1]?.
method??args[0]?.method??"GET";const{cause,onAnswer}=beginRequest(method,address,args[1]?.body);const answer2=call();const onResponse=({
status})=>{noteStatus(cause,status);onAnswer()};then(answer2,onResponse,()=>{});return followPromise(answer2,cause)});hookXmlHttpRequest();
followMethods(Response.prototype,["json","text","blob","arrayBuffer","bytes","formData"]);followMethods(Blob.prototype,[
"text","arrayBuffer","bytes"]);followMethods(HTMLImageElement.prototype,["decode"]);followMethods(page,["createImageBitm\
ap"]);followMethods(FontFace.prototype,["load"]);hookMethod(ReadableStreamDefaultReader.prototype,"read",call=>followPromise(
call(),causeOfNewWork("read")));hookClass("FileReader",reader=>{followEvents(reader,LOADING_EVENTS);for(const name of["r\
eadAsText","readAsDataURL","readAsArrayBuffer","readAsBinaryString"]){hookMethod(reader,name,call=>followLoad(reader,state.
cause,call))}});for(const name of["alert","confirm","prompt"]){hookMethod(page,name,call=>{const{cause}=state;const done=beginWork(
"request",cause);try{return call()}finally{done();runFor(cause)}})}beforeCalls(FontFace.prototype,["load"],noteRequest);
beforeCalls(Navigator.prototype,["sendBeacon"],noteRequest);for(const owner of[HTMLImageElement,HTMLMediaElement,HTMLScriptElement,
HTMLIFrameElement]){beforeAccess(owner.prototype,["src"],"set",noteRequest)}hookClass("SharedWorker",noteRequest)}var NativeUrl2=URL;var NativeBlob=Blob;var readBlob=Blob.prototype.text;var decoder=new TextDecoder;var held={own:false,
others:false};function holdMessages(which){held=which}function tellOfMessage({url},data,isHeld){const facts={url,held_back:isHeld,
is_routine:isRoutine()};const tell2=text=>dispatch(window,new NativeEvent(`${CHANNEL}-on-socket`,{detail:stringify({...facts,
text})}));if(data instanceof NativeBlob)then(readBlob.call(data),tell2);else tell2(data?.byteLength===void 0?`${data}`:decoder.
decode(data))}function sendUnlessHeld(call,socket,args){const isHeld=held.others&&!currentCause().repeats&&(held.own||new NativeUrl2(
socket.url).host!==location.host);if(isHeld)noteRequest();const result=isHeld?void 0:call();if(isHeld||socket.readyState===
socket.OPEN)tellOfMessage(socket,args[0],isHeld);return result}function hookConnection(name,{send,close}){hookClass(name,
connection=>{const done=beginWork("open",BACKGROUND);noteRequest();followEvents(connection,["open","message","close","er\
ror"]);if(name!=="BroadcastChannel")followAnswers(connection,name);listen(connection,"close",done);if(close)beforeCalls(
connection,[close],done)});if(!send)return;hookMethod(page[name]?.prototype,send,(call,connection,args)=>{noteRequest();
const result=call();expectAnswer(connection,args[0]);return result})}var queues=new WeakMap;function addQueue(port){const queue={
sent:0,arrived:0,onArrival:{}};weakSet(queues,port,queue);return queue}function noteArrival(queue){queue.arrived+=1;queue.
onArrival[queue.arrived]?.();delete queue.onArrival[queue.arrived]}function followPort(from,to){const queue=addQueue(from);
listen(to,"message",()=>noteArrival(queue))}function followSharedWorker({port}){const queue=addQueue(port);listen(port,"\
message",()=>{while(queue.arrived<queue.sent)noteArrival(queue)})}function hookChannels(){hookConnection("WebSocket",{send:"\
send"});hookMethod(WebSocket.prototype,"send",sendUnlessHeld);hookConnection("EventSource",{close:"close"});hookConnection(
"Worker",{send:"postMessage",close:"terminate"});hookConnection("BroadcastChannel",{send:"postMessage",close:"close"});hookClass(
"MessageChannel",({port1,port2})=>{followPort(port1,port2);followPort(port2,port1)});hookClass("SharedWorker",followSharedWorker);
hookMethod(MessagePort.prototype,"postMessage",(call,self)=>{const{cause}=state;const done=beginWork("task",cause);const queue=weakGet(
queues,self);if(queue){queue.sent+=1;queue.onArrival[queue.sent]=()=>{done();runFor(cause)}}return call()})}var hostOf=getterOf(ShadowRoot.prototype,"host");var currentTargetOf=getterOf(Event.prototype,"currentTarget");var NativeShadowRoot=ShadowRoot;
var NativeNode=Node;var closed=new WeakMap;var hasClosedRoots=false;function isInside(node,root){if(!(node instanceof NativeNode))
return false;const own=rootOf(node);return own===root||own instanceof NativeShadowRoot&&isInside(hostOf(own),root)}function isHiddenFrom(node,viewer){
if(!(node instanceof NativeNode))return false;const root=rootOf(node);if(!(root instanceof NativeShadowRoot)||isInside(viewer,
root))return false;return weakGet(closed,root)===true||isHiddenFrom(hostOf(root),viewer)}function hideClosedRoots(){hookProperty(
Element.prototype,"shadowRoot","get",call=>{const root=call();return hasClosedRoots&&weakGet(closed,root)?null:root});hookProperty(
ShadowRoot.prototype,"mode","get",(call,self)=>weakGet(closed,self)?"closed":call());for(const owner of[Element.prototype,
Text.prototype]){hookProperty(owner,"assignedSlot","get",call=>{const slot=call();return slot&&weakGet(closed,rootOf(slot))?
null:slot})}hookMethod(Event.prototype,"composedPath",(call,self)=>{const path=call();if(!hasClosedRoots)return path;const shown=[];
for(let at=0;at<path.length;at+=1){if(!isHiddenFrom(path[at],currentTargetOf(self)))shown[shown.length]=path[at]}return shown})}
function hookClosedRoots(){hideClosedRoots();hookMethod(Element.prototype,"attachShadow",(call,_,args)=>{const options=args[0];
if(options?.mode!=="closed")return call();args[0]={__proto__:options,mode:"open"};try{const root=call();weakSet(closed,root,
true);hasClosedRoots=true;return root}catch{args[0]=options;return call()}})}var FRAME_EVENTS=["scroll","scrollend","resize","animationstart","animationiteration","animationend","animationcancel","\
transitionrun","transitionstart","transitionend","transitioncancel","finish"];var TYPING_EVENTS=["keydown","keypress","keyup","beforeinput","input","textInput"];var LEAVING_EVENTS=["blur","focusout",
"change"];var MANY_TYPES=50;var LISTENERS_OF_A_ROOT=2;var heard=new WeakMap;var heardAnywhere=Object.create(null);function hookListeners(){
hookMethod(EventTarget.prototype,"addEventListener",(call,self,args)=>{const result=call();const target=self??window;if(!weakGet(
heard,target))weakSet(heard,target,{__proto__:null});const counts=weakGet(heard,target);counts[args[0]]=(counts[args[0]]??
0)+1;heardAnywhere[args[0]]=true;return result})}function isHeardAnywhere(types){for(let at=0;at<types.length;at+=1){if(heardAnywhere[types[at]])
return true}return false}function hears(path,types){for(let up=0;up<path.length;up+=1){for(let at=0;at<types.length;at+=
1){if(weakGet(heard,path[up])?.[types[at]]||path[up][`on${types[at]}`])return true}}return false}function handsEventsOn(target,types){
const counts=weakGet(heard,target)??{};for(let at=0;at<types.length;at+=1){if(counts[types[at]]>LISTENERS_OF_A_ROOT||target[`\
on${types[at]}`])return false}return keysOf(counts).length>MANY_TYPES}function keeps(element,test){const properties=keysOf(
element);for(let at=0;at<properties.length;at+=1){const kept=getOwnPropertyDescriptor(element,properties[at])?.value;const keys=kept&&
typeof kept==="object"?keysOf(kept):[];for(let key=0;key<keys.length;key+=1){if(test(keys[key],getOwnPropertyDescriptor(
kept,keys[key])?.value))return true}}return false}var keepsHandler=(element,name)=>keeps(element,(key,value)=>typeof value===
"function"&&matches(name,key));var keepsValue=field2=>keeps(field2,(key,value)=>key==="value"&&value===field2.value);function dependsOn(path,types,handler){
for(let up=0;up<path.length;up+=1){if(!hears([path[up]],types))continue;if(up===0||!handsEventsOn(path[up],types)||!keepsHandler(
path[0],/^on(change|input)$/i))return true;for(let inner=0;inner<up;inner+=1){if(keepsHandler(path[inner],handler))return true}}
return false}var needsKeys=path=>dependsOn(path,TYPING_EVENTS,/^on(key|beforeinput)/i);function hearsLeaving(path){if(!keepsValue(
path[0]))return hears(path,LEAVING_EVENTS);return dependsOn(path,LEAVING_EVENTS,/^on(blur|focusout)/i)}var OBSERVERS=["IntersectionObserver","ResizeObserver","PerformanceObserver"];function noteUsesFrames(){state.usesFrames=
true}function noteObserver(){state.observesFrames=true}function hookFrames(){const handlers=FRAME_EVENTS.map(type=>`on${type}`);
beforeAccess(HTMLElement.prototype,handlers,"set",noteUsesFrames);beforeAccess(SVGElement.prototype,handlers,"set",noteUsesFrames);
beforeAccess(Animation.prototype,["onfinish","oncancel"],"set",noteUsesFrames);beforeAccess(Animation.prototype,["finish\
ed","ready"],"get",noteUsesFrames);for(const name of OBSERVERS)hookClass(name,noteObserver)}var usesFrames=()=>state.usesFrames||
state.observesFrames||isHeardAnywhere(FRAME_EVENTS)||hears([document,window],FRAME_EVENTS);var PROPERTIES={role:"role","aria-checked":"ariaChecked","aria-disabled":"ariaDisabled","aria-expanded":"ariaExpanded","\
aria-haspopup":"ariaHasPopup","aria-label":"ariaLabel","aria-multiselectable":"ariaMultiSelectable","aria-placeholder":"\
ariaPlaceholder","aria-pressed":"ariaPressed","aria-readonly":"ariaReadOnly","aria-selected":"ariaSelected","aria-valuem\
ax":"ariaValueMax","aria-valuemin":"ariaValueMin","aria-valuenow":"ariaValueNow","aria-valuetext":"ariaValueText"};var ATTRIBUTES=Object.
keys(PROPERTIES);var internals=new WeakMap;var tagsWithInternals=Object.create(null);function hookInternals(){hookMethod(
HTMLElement.prototype,"attachInternals",(call,self)=>{const attached2=call();weakSet(internals,self,attached2);tagsWithInternals[self.
localName]=true;return attached2});watchSetters(ElementInternals.prototype,Object.values(PROPERTIES))}function ariaOfInternals(element){
const attached2=weakGet(internals,element);const stated=Object.create(null);for(let at=0;attached2&&at<ATTRIBUTES.length;at+=
1){stated[ATTRIBUTES[at]]=attached2[PROPERTIES[ATTRIBUTES[at]]]}return stated}function noteOutlivesPage(){dispatch(window,new NativeEvent(`${CHANNEL}-outlives-page`))}function noteWorker(){dispatch(
window,new NativeEvent(`${CHANNEL}-started-worker`))}function noteCopied(text){dispatch(window,new NativeEvent(`${CHANNEL}\
-copied`,{detail:text}))}async function textIn(given){if(!given?.[0]?.types)return`${given}`;return given[0].types.includes(
"text/plain")?(await given[0].getType("text/plain")).text():void 0}function followCopy(call,_,args){noteCopied();const noteText=async()=>noteCopied(
await textIn(args[0]));return followPromise(then(call(),noteText),state.cause)}function hookLeftovers(){hookClass("Share\
dWorker",noteWorker);hookClass("Worker",noteWorker);beforeCalls(page.ServiceWorkerContainer?.prototype,["register"],noteOutlivesPage);
beforeCalls(page.IDBFactory?.prototype,["open"],noteOutlivesPage);beforeCalls(page.CacheStorage?.prototype,["open"],noteOutlivesPage);
beforeCalls(page.StorageManager?.prototype,["getDirectory"],noteOutlivesPage);beforeCalls(page.StorageBucketManager?.prototype,
["open"],noteOutlivesPage);beforeCalls(page,["webkitRequestFileSystem"],noteOutlivesPage);hookMethod(XMLHttpRequest.prototype,
"open",(call,_,args)=>{const address=`${args[1]}`;const user=args[3];if(user||matches(/^[^?#]*\/\/[^/]*@/,address))noteOutlivesPage();
return call()});for(const name of["write","writeText"])hookMethod(page.Clipboard?.prototype,name,followCopy)}var NativeInput2=HTMLInputElement;var NativeMouseEvent=MouseEvent;var tell=what=>dispatch(window,new NativeEvent(`${CHANNEL}\
-${what}`));function tellOfChooser(element){if(!(element instanceof NativeInput2)||element.type!=="file")return;dispatch(
window,new NativeMouseEvent(`${CHANNEL}-chooser`,{relatedTarget:element}))}function tellIfRoutine(address){const url=isRoutine()&&
wholeAddress(`${address?.url??address}`);if(url)dispatch(window,new NativeEvent(`${CHANNEL}-routine`,{detail:url}))}function hookForRecorder(){
beginAction("click",[window]);hookMethod(page,"fetch",(call,_,args)=>{tellIfRoutine(args[0]);return call()});hookMethod(
XMLHttpRequest.prototype,"open",(call,_,args)=>{tellIfRoutine(args[1]);return call()});hookMethod(EventTarget.prototype,
"dispatchEvent",(call,self,[event])=>{const view=self?.ownerDocument?.defaultView??window;if(event?.type==="click")tellOfChooser(
self);dispatch(view,new NativeEvent(`${CHANNEL}-scripted`,{detail:true}));try{return call()}finally{dispatch(view,new NativeEvent(
`${CHANNEL}-scripted`,{detail:false}))}});for(const[owner,name]of[[HTMLElement.prototype,"click"],[HTMLInputElement.prototype,
"showPicker"]]){hookMethod(owner,name,(call,self)=>{tellOfChooser(self);return call()})}if(page.showOpenFilePicker)beforeCalls(
window,["showOpenFilePicker","showSaveFilePicker"],()=>tell("picker"));beforeCalls(History.prototype,["back","forward","\
go"],()=>tell("leaves"));beforeCalls(page.Navigation?.prototype,["back","forward","traverseTo"],()=>tell("leaves"));beforeCalls(
window,["close"],()=>tell("leaves"))}function beginGesture(actionKind,path){beginAction(actionKind,path);runFor({action:state.
action,countsAsEffect:true,repeats:false})}var isPrompted=()=>state.action<=1&&!state.cause.repeats||isOfLatestAction(currentCause());var LONGEST_SAVE=1e3;function isOwed({kind,cause,firstRound=cause,since,delay=0},time){if(kind==="answer")return true;const{
owedUntil:owedUntil2=0,repeats}=firstRound;return kind==="timer"&&!repeats&&since+delay<=owedUntil2&&time<=owedUntil2}function mayWriteLate({
kind,cause,firstRound=cause,since,delay=0},time){const{typedAt}=state;if(kind==="request")return since>typedAt&&since<typedAt+
OWED_FOR&&time-since<LONGEST_SAVE;if(kind!=="timer")return false;const isOfAction=firstRound.action>0&&!firstRound.repeats;
return isOfAction&&time-since<delay+OWED_FOR||since<typedAt&&delay>0&&delay<=OWED_FOR}var LEAVES=/\blocation\b|[sS]ubmit\(|\b(navigate|redirect|pushState)|\brouter\b|\.close\(/;function hookTimer(start,stop,group,repeats=false){
hookMethod(page,start,(call,_,args)=>{const callback=args[0];if(typeof callback!=="function"){state.hasUntrackedWork=true;
return call()}const delay=group==="timer"?+args[1]||0:0;const source=state.cause.repeats?"":sourceOf(callback);const once=causeOfNewWork(
delay+source,callback,delay);const cause=repeats?{...state.cause,repeats}:once;const firstRound=repeats&&once.action>0?once:
void 0;let id="";args[0]=function(...given){const work=pending[id];if(!repeats)endWork(id);else if(work)pending[id]={...work,
since:now(),firstRound:void 0};runFor(work?.firstRound??cause);return invoke(callback,this,given)};const number=call();id=
group+number;const leaves=delay>0&&matches(LEAVES,source)!==null;pending[id]={kind:"timer",cause,since:now(),delay,leaves,
firstRound};return number});hookMethod(page,stop,(call,_,args)=>{endWork(group+args[0]);return call()})}function hookTimers(){
hookTimer("setTimeout","clearTimeout","timer");hookTimer("setInterval","clearInterval","timer",true);hookTimer("requestA\
nimationFrame","cancelAnimationFrame","frame");hookTimer("requestIdleCallback","cancelIdleCallback","idle")}var WINDOW_SERVICES=["indexedDB","caches","scheduler","cookieStore","speechSynthesis"];var NAVIGATOR_SERVICES=["serviceW\
orker","locks","storage","geolocation","permissions","credentials","mediaDevices","clipboard","gpu"];var CLASSES=["Share\
dWorker","RTCPeerConnection","WebTransport","AudioContext"];var ESSENTIAL=["setTimeout","setInterval","requestAnimationF\
rame","fetch","XMLHttpRequest","WebSocket"];var installed=[];function noteUntracked(){state.hasUntrackedWork=true}function hookUntracked(){
beforeAccess(page,WINDOW_SERVICES,"get",noteUntracked);beforeAccess(Navigator.prototype,NAVIGATOR_SERVICES,"get",noteUntracked);
beforeAccess(Crypto.prototype,["subtle"],"get",noteUntracked);beforeAccess(HTMLMediaElement.prototype,["src"],"set",noteUntracked);
beforeCalls(page.WebAssembly,["compile","instantiate","compileStreaming","instantiateStreaming"],noteUntracked);beforeCalls(
ReadableStream.prototype,["pipeTo","pipeThrough","values"],noteUntracked);beforeCalls(HTMLCanvasElement.prototype,["toBl\
ob"],noteUntracked);beforeCalls(Document.prototype,["startViewTransition"],noteUntracked);beforeCalls(AbortSignal,["time\
out"],noteUntracked);beforeCalls(Atomics,["waitAsync"],noteUntracked);for(const name of CLASSES)hookClass(name,noteUntracked);
installed=ESSENTIAL.map(name=>page[name])}function areHooksInPlace(){for(let at=0;at<ESSENTIAL.length;at+=1){if(page[ESSENTIAL[at]]!==
installed[at])return false}return true}var LONG_TIMER=5e3;var SHORT_TIMER=1e3;var LOST_MESSAGE=250;var NEVER=1e12;hookTimers();hookRequests();hookChannels();hookLeftovers();
hookClosedRoots();hookInternals();hookFrames();hookUntracked();var fileReads=0;beforeAccess(DataTransfer.prototype,["fil\
es","items"],"get",()=>fileReads+=1);hookListeners();var lastMessage=-NEVER;function activity(){const time=now();const times={
request:NEVER,ownRequest:NEVER,ownTimer:NEVER,nextTimer:NEVER,nextFreshTimer:NEVER,quietFor:NEVER};const report={...times,
owesReaction:false,shortTimer:false,stillFor:time-state.changedAt};const lower=(key,value)=>{if(value<report[key])report[key]=
value<0?0:value};if(state.hasUntrackedWork||!areHooksInPlace()||time-lastMessage<LOST_MESSAGE)report.quietFor=0;for(const id in pending){
const{kind,cause,since,delay=0,leaves,until=NEVER}=pending[id];if(time>until){delete pending[id];continue}const age=time-
since;report.owesReaction||=isOwed(pending[id],time);if(mayWriteLate(pending[id],time))lower("ownTimer",delay-age);lower(
"quietFor",kind==="timer"?delay-age:0);if(cause.repeats)continue;if(kind==="request")lower("request",age);if(kind==="tim\
er"&&(delay<=LONG_TIMER||cause.action>0)){lower("nextTimer",delay-age);if(delay<=LONG_TIMER||cause.action===state.action)
lower("nextFreshTimer",delay-age)}if(cause.action>0&&(kind==="request"||leaves&&cause.action===state.action))lower("ownR\
equest",age);report.shortTimer||=kind==="timer"?delay<SHORT_TIMER:kind==="task"&&age<LOST_MESSAGE}return report}function tolerateWrapping(){
const outermost=(parent,child)=>{let node=child;while(node?.parentNode!==parent&&node?.parentNode?.dataset?.teachreplayWrap===
"")node=node.parentNode;return node};hookMethod(Node.prototype,"removeChild",(call,self,args)=>{args[0]=outermost(self,args[0]);
return call()});for(const name of["insertBefore","replaceChild"]){hookMethod(Node.prototype,name,(call,self,args)=>{args[1]=
outermost(self,args[1]);return call()})}}var ANSWERS={begin:beginAction,recording:hookForRecorder,beginGesture,prompted:isPrompted,
reacted:hasReacted,version:currentVersion,wasAttached:(_,path)=>wasAttached(path[0]),renew:observeDocument,pointing:()=>state.
cause.pointing===true,answered:()=>state.cause.answered===true,failures:()=>state.failures,holdMessages,untracked:()=>state.
hasUntrackedWork=true,discard:discardMutations,tolerateWrapping,fileReads:()=>fileReads,tagsWithInternals:()=>tagsWithInternals,
internals:(_,path)=>ariaOfInternals(path[0]),hears:(types,path)=>hears(path,types),hearsLeaving:(_,path)=>hearsLeaving(path),
observes:()=>state.observesFrames,needsKeys:(_,path)=>needsKeys(path),routes:()=>hears([page.navigation],["navigate","na\
vigatesuccess","currententrychange"]),usesFrames,hasActed:()=>state.action>0,status(){const changed=hasChanged();state.watched=
true;return{...activity(),changed,requested:state.requested,__proto__:null}}};function answer(event){const{question,argument}=parse(
event.detail);const reply=ANSWERS[question](argument,pathOf(event));dispatch(window,new NativeEvent(`${CHANNEL}-reply`,{
detail:stringify(reply??null)}))}function listenAll(){listen(window,CHANNEL,answer,true);listen(window,"message",()=>lastMessage=
now());listenForInput()}listenAll();for(const name of["open","write","writeln"]){hookMethod(Document.prototype,name,call=>{
const result=call();listenAll();return result})}
