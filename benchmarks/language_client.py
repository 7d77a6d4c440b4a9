"""An editor's side of the Language Server Protocol, for the benchmark and the tests of heddle-advisor."""
import json
import os
import queue
import subprocess
import threading
from pathlib import Path
from typing import IO, Any, Callable, Optional

BIN = Path(os.environ.get("HEDDLE_BIN", Path(__file__).resolve().parent.parent / "build/bin"))
PATIENCE = 300
Json = Any


def framed(body: bytes) -> bytes:
    return b"Content-Length: %d\r\n\r\n%s" % (len(body), body)


class Client:
    """Starts a server. Messages that nobody waits for yet are kept in `backlog`."""

    def __init__(self, *arguments: str, **variables: str) -> None:
        self.server = subprocess.Popen([str(BIN / "heddle-advisor"), *arguments], stdin=subprocess.PIPE,
                                       stdout=subprocess.PIPE, env={**os.environ, **variables})
        self.inbox: queue.Queue[Json] = queue.Queue()
        self.backlog: list[Json] = []
        self.versions: dict[str, int] = {}
        self.last_id = 0
        threading.Thread(target=self.read_messages, args=[self.server.stdout], daemon=True).start()

    def read_messages(self, stream: IO[bytes]) -> None:
        try:
            while header := stream.readline():
                stream.readline()
                self.inbox.put(json.loads(stream.read(int(header.removeprefix(b"Content-Length: "))).decode()))
        finally:
            self.inbox.put(None)
            stream.close()

    def write(self, data: bytes) -> None:
        assert self.server.stdin
        self.server.stdin.write(data)
        self.server.stdin.flush()

    def send(self, **message: Json) -> None:
        self.write(framed(json.dumps({"jsonrpc": "2.0", **message}).encode()))

    def receive(self, is_wanted: Callable[[Json], bool]) -> Json:
        for message in self.backlog:
            if is_wanted(message):
                self.backlog.remove(message)
                return message
        while (message := self.inbox.get(timeout=PATIENCE)) is not None:
            if is_wanted(message):
                return message
            self.backlog.append(message)
        raise EOFError("the server has ended")

    def ask(self, method: str, **params: Json) -> int:
        self.last_id += 1
        self.send(id=self.last_id, method=method, params=params)
        return self.last_id

    def response(self, number: Optional[int]) -> Json:
        return self.receive(lambda message: "method" not in message and message["id"] == number)

    def request(self, method: str, **params: Json) -> Json:
        response = self.response(self.ask(method, **params))
        if "error" in response:
            raise RuntimeError(f"{method}: {response['error']}")
        return response["result"]

    def initialize(self, capabilities: Json = None, **options: Json) -> Json:
        result = self.request("initialize", processId=os.getpid(), rootUri=None, capabilities=capabilities or {},
                              initializationOptions=options)
        self.send(method="initialized", params={})
        return result

    def open(self, uri: str, text: str, language: str = "c") -> None:
        self.versions[uri] = 1
        self.send(method="textDocument/didOpen",
                  params={"textDocument": {"uri": uri, "languageId": language, "version": 1, "text": text}})

    def change(self, uri: str, *changes: Json) -> None:
        self.versions[uri] += 1
        self.send(method="textDocument/didChange",
                  params={"textDocument": {"uri": uri, "version": self.versions[uri]}, "contentChanges": changes})

    def diagnostics(self, uri: str) -> Json:
        """The next that are published for the latest text."""
        def is_wanted(message: Json) -> bool:
            return bool(message.get("method") == "textDocument/publishDiagnostics" and message["params"]["uri"] == uri
                        and message["params"].get("version") == self.versions[uri])
        return self.receive(is_wanted)["params"]["diagnostics"]

    def close(self) -> int:
        """Ends the input, and returns the server's exit status."""
        assert self.server.stdin
        self.server.stdin.close()
        return self.server.wait(PATIENCE)
