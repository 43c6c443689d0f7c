"""A script that stands in for a model, behind OpenAI's protocol."""

import json
import secrets


class ScriptedServer:
    """Each line is text to answer, (tool, arguments) to call, an HTTP status, (status, error), or a function of the
    request that gives one of these. A list of (tool, arguments) is several calls at once.
    """

    def __init__(self, site, script):
        self.script, self.requests = list(script), []
        path = f"/{secrets.token_hex(4)}"
        self.url = site.url + path
        site.route(self._answer, f"{path}/chat/completions")
        site.route(self._answer, f"{path}/responses")

    def _answer(self, http):
        request = json.loads(http.rfile.read(int(http.headers["Content-Length"])))
        self.requests.append(request | {"key": http.headers["Authorization"], "path": http.path})
        line = self.script.pop(0) if self.script else 400
        line = line(request) if callable(line) else line
        headers = {"Content-Type": "application/json"}
        if isinstance(line, int):
            line = line, {"message": "The script says no."}
        if isinstance(line, tuple) and isinstance(line[0], int):
            return http.reply(json.dumps({"error": line[1]}), line[0], headers | {"Retry-After": "0"})
        if http.path.endswith("/responses"):
            return http.reply(json.dumps(_response(line)), headers=headers)
        message = {"role": "assistant", "content": line if isinstance(line, str) else None}
        if not isinstance(line, str):
            calls = line if isinstance(line, list) else [line]
            functions = [{"name": name, "arguments": json.dumps(arguments)} for name, arguments in calls]
            message["tool_calls"] = [{"id": secrets.token_hex(4), "type": "function", "function": f} for f in functions]
        choice = {"index": 0, "message": message, "finish_reason": "stop" if isinstance(line, str) else "tool_calls"}
        usage = {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110}
        reply = {"id": "1", "object": "chat.completion", "created": 1, "model": "script", "choices": [choice]}
        return http.reply(json.dumps(reply | {"usage": usage}), headers=headers)


def _response(line):
    item = {"id": secrets.token_hex(4), "status": "completed"}
    if isinstance(line, str):
        content = [{"type": "output_text", "text": line, "annotations": []}]
        item |= {"type": "message", "role": "assistant", "content": content}
    else:
        item |= {"type": "function_call", "call_id": item["id"], "name": line[0], "arguments": json.dumps(line[1])}
    reply = {"id": "1", "object": "response", "created_at": 1, "model": "script", "status": "completed"}
    return reply | {"output": [item], "parallel_tool_calls": True, "tool_choice": "auto", "tools": []}
