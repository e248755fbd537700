var NativeDate=Date;var nativeNow=Date.now;var{apply,construct}=Reflect;var offset=new NativeDate(CLOCK.local).getTime()-
CLOCK.began;var now=()=>nativeNow()+offset;NativeDate.now=new Proxy(nativeNow,{apply:now});var ShiftedDate=new Proxy(NativeDate,
{apply:()=>new NativeDate(now()).toString(),construct:(native,args,subclass)=>construct(native,args.length>0?args:[now()],
subclass)});NativeDate.prototype.constructor=ShiftedDate;globalThis.Date=ShiftedDate;var formats=Intl.DateTimeFormat.prototype;
var withNow=format=>new Proxy(format,{apply:(native,self,[date=now()])=>apply(native,self,[date])});var getFormat=Reflect.
getOwnPropertyDescriptor(formats,"format")?.get;formats.formatToParts=withNow(formats.formatToParts);Reflect.defineProperty(
formats,"format",{get(){return withNow(apply(getFormat,this,[]))}});var{Temporal}=globalThis;if(Temporal){const instant=()=>Temporal.
Instant.fromEpochMilliseconds(now());const zoned=(zone=Temporal.Now.timeZoneId())=>instant().toZonedDateTimeISO(zone);Object.
assign(Temporal.Now,{instant,zonedDateTimeISO:zoned,plainDateTimeISO:zone=>zoned(zone).toPlainDateTime(),plainDateISO:zone=>zoned(
zone).toPlainDate(),plainTimeISO:zone=>zoned(zone).toPlainTime()})}
