"""Writes cases as a suite, and reads their results from the report."""

import json

from model import Case, Outcome, Result, Table


def toml(value: object) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{key} = {toml(item)}" for key, item in value.items()) + " }"
    if isinstance(value, list):
        return "[" + ", ".join(toml(item) for item in value) + "]"
    return json.dumps(value, ensure_ascii=False)


def case_text(name: str, case: Case) -> str:
    keys: Table = {"name": name, "skill.step": [{"goto": "HERE/start"}, *case.steps], "skill.success": case.success}
    if case.inputs:
        keys["skill.inputs"] = {input_name: {} for input_name in case.inputs}
        keys["inputs"] = case.inputs
    if case.truth:
        keys["truth"] = case.truth
    # The judge does not read the verdict. An expected failure saves the time of gathering evidence.
    if case.answer.outcome is Outcome.RED and case.answer.causes:
        keys["expect"] = {"fail": case.answer.causes}
    lines = [f"# {case.about}: must be {case.answer.outcome.value}", "[[case]]"]
    lines += [f"{key} = {toml(value)}" for key, value in keys.items()]
    return "\n".join(lines).replace("HERE", f"/case/{name}")


def suite_text(cases: dict[str, Case], port: int) -> str:
    head = f'version = 1\ntimeout = "5s"\n\n[app]\nurl = "http://127.0.0.1:{port}"'
    return "\n\n".join([head, *(case_text(name, case) for name, case in cases.items())]) + "\n"


def read_results(report: str) -> dict[str, Result]:
    results = {}
    for case in json.loads(report)["cases"]:
        name = case["id"].split("::")[-1]
        failure = case.get("failure") or {}
        message = failure.get("message") or case.get("message") or ""
        replay = "error" if case["verdict"] == "error" else case["replay"]
        results[name] = Result(replay, case["truth"], failure.get("cause"), message)
    return results
