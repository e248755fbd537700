import ace from "ace-builds";
import "ace-builds/src-noconflict/mode-javascript.js";
import { show } from "./page.js";

function editor(value) {
  return (root) => {
    root.style.height = "300px";
    const options = { value, mode: "ace/mode/javascript", useWorker: false };
    const instance = ace.edit(root, options);
    return () => instance.getValue();
  };
}

show({
  empty: editor(""),
  preset: editor("// Write the script here.\nstart();\n"),
});
