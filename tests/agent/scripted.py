"""A script that stands in for a model, behind OpenAI's protocol."""

import json
import secrets


class ScriptedServer:
    """Each line is text to answer, (tool, arguments) to call, an HTTP status, or a function of the request that gives one."""

    def __init__(self, site, script):
        self.script, self.requests = list(script), []
        path = f"/{secrets.token_hex(4)}"
        self.url = site.url + path
        site.route(self._answer, f"{path}/chat/completions")

    def _answer(self, http):
        request = json.loads(http.rfile.read(int(http.headers["Content-Length"])))
        self.requests.append(request | {"key": http.headers["Authorization"]})
        line = self.script.pop(0) if self.script else 400
        line = line(request) if callable(line) else line
        headers = {"Content-Type": "application/json"}
        if isinstance(line, int):
            return http.reply('{"error": {"message": "The script says no."}}', line, headers)
        message = {"role": "assistant", "content": line if isinstance(line, str) else None}
        if not isinstance(line, str):
            function = {"name": line[0], "arguments": json.dumps(line[1])}
            message["tool_calls"] = [{"id": secrets.token_hex(4), "type": "function", "function": function}]
        choice = {"index": 0, "message": message, "finish_reason": "stop" if isinstance(line, str) else "tool_calls"}
        usage = {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110}
        reply = {"id": "1", "object": "chat.completion", "created": 1, "model": "script", "choices": [choice]}
        return http.reply(json.dumps(reply | {"usage": usage}), headers=headers)
