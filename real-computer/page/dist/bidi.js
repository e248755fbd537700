var LEAVING_EVENTS=["beforeunload","pagehide","unload","visibilitychange","blur"];var tell=notice=>toDriver(JSON.stringify(
notice));function keepFromPage(event){if(isSilenced)event.stopImmediatePropagation()}var isSilenced=false;for(const type of LEAVING_EVENTS)
addEventListener(type,keepFromPage,true);window.navigation?.addEventListener("navigate",({destination,downloadRequest,userInitiated})=>{
if(destination.sameDocument||downloadRequest!==null)return;tell({navigating:{url:destination.url,by_script:!userInitiated}})});
Object.assign(globalThis,{teachreplaySend:message=>tell({from_agent:message}),teachreplaySilence(silenced){isSilenced=silenced}});
tell({started:{url:location.href||"about:blank",is_error_page:/^about:\w+error/.test(document.documentURI)}});
