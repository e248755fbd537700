var decoder=new TextDecoder;var sockets=[];function tell(socket,event){dispatchEvent(new CustomEvent(`${CHANNEL}-stand-i\
n`,{detail:JSON.stringify({socket,event})}))}var StandIn=class _StandIn extends EventTarget{static CONNECTING=0;static OPEN=1;static CLOSING=2;static CLOSED=3;readyState=_StandIn.
CONNECTING;binaryType="blob";bufferedAmount=0;extensions="";constructor(url,protocols=[]){super();this.url=new URL(url,document.
baseURI).href.replace(/^http/,"ws");this.protocol=[protocols].flat()[0]??"";const number=sockets.push(this)-1;setTimeout(
()=>{if(this.readyState!==_StandIn.CONNECTING)return;this.readyState=_StandIn.OPEN;tell(number,{opened:this.url});this.dispatchEvent(
new Event("open"))})}send(data){const sent=text=>tell(sockets.indexOf(this),{sent:text});if(data instanceof Blob)data.text().
then(sent);else sent(data instanceof ArrayBuffer||ArrayBuffer.isView(data)?decoder.decode(data):String(data))}close(code=1e3,reason=""){
if(this.readyState>=_StandIn.CLOSING)return;this.readyState=_StandIn.CLOSING;setTimeout(()=>{this.readyState=_StandIn.CLOSED;
this.dispatchEvent(new CloseEvent("close",{code,reason,wasClean:true}))})}};Object.assign(StandIn.prototype,{CONNECTING:0,
OPEN:1,CLOSING:2,CLOSED:3});for(const type of["open","message","close","error"]){const handlers=new WeakMap;Object.defineProperty(
StandIn.prototype,`on${type}`,{configurable:true,get(){return handlers.get(this)??null},set(handler){const onEvent=event=>handlers.
get(this)?.call(this,event);if(!handlers.has(this))this.addEventListener(type,onEvent);handlers.set(this,handler)}})}addEventListener(
`${CHANNEL}-deliver`,event=>{const{socket:number,data,is_base64}=JSON.parse(event.detail);const socket=sockets[number];if(socket?.
readyState!==StandIn.OPEN)return;const bytes=is_base64?Uint8Array.from(atob(data),character=>character.charCodeAt(0)):void 0;
const binary=bytes&&(socket.binaryType==="blob"?new Blob([bytes]):bytes.buffer);socket.dispatchEvent(new MessageEvent("m\
essage",{data:binary??data,origin:new URL(socket.url).origin}))});Object.assign(window,{WebSocket:StandIn});
