#!/bin/sh
# sh app.sh start | reset | list
set -eu
case $1 in
start)
  mkdir -p home
  echo 'module.exports = { uiHost: "127.0.0.1", credentialSecret: false, flowFile: "flows.json", telemetry: { enabled: false },
    editorTheme: { tours: false, palette: { editable: false, catalogues: [] } }, externalModules: { palette: { allowInstall: false } } };' >home/settings.js
  exec node "${RELEASE:?}/node_modules/node-red/red.js" --userDir home --settings "$PWD/home/settings.js" --port "$PORT"
  ;;
reset)
  python3 - <<'PY'
import json, os, urllib.request

flows = [{"id": f"t{at}", "type": "tab", "label": label, "info": ""} for at, label in enumerate(["Garden", "Heating", "Lights"])]
request = urllib.request.Request(f"http://127.0.0.1:{os.environ['PORT']}/flows", json.dumps(flows).encode(), {"Content-Type": "application/json"})
urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request)
PY
  ;;
list) # a line for each flow and node that is deployed: type|name|whether it is disabled
  node -e 'for (const it of require("./home/flows.json")) if (it.type !== "global-config") console.log([it.type, it.label ?? it.name, Boolean(it.disabled)].join("|"))'
  ;;
esac
