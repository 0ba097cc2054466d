"""PrimeNet's v5 API and mersenne.ca's TF1G forms, as far as trial factoring needs them.

The behaviour is what their clients expect; neither real server has been observed. The mock is
strict: it takes a result only with a right checksum, true factors, and a range that continues an
assignment it gave out.
"""

import email
import json
import threading
import urllib.parse
import uuid
import zlib
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

BAD_CALL, BAD_PARAMETER, UNKNOWN_COMPUTER, NO_ASSIGNMENT, UNKNOWN_KEY = 5, 7, 30, 40, 43


@dataclass
class Work:
    exponent: int
    low: int
    high: int
    key: str = field(default_factory=lambda: uuid.uuid4().hex.upper())


class Rejected(Exception):
    """Holds PrimeNet's error code and its detail."""


def checksum(result):
    program, system = result["program"], result.get("os", {})
    fields = [
        result["exponent"], result["worktype"],
        ",".join(result.get("factors", [])), ",".join(result.get("known-factors", [])),
        result["bitlo"], result["bithi"], int(result["rangecomplete"]), "", "",
        program["name"], program["version"], program.get("kernel", ""), program.get("details", ""),
        system.get("os", ""), system.get("architecture", ""), result["timestamp"],
    ]
    return f"{zlib.crc32(';'.join(map(str, fields)).encode()):08X}"


class Servers:
    """Serves both sites on one loopback port, at `url`."""

    def __init__(self, primenet_work=(), tf1g_work=()):
        self.waiting = {"primenet": list(primenet_work), "tf1g": list(tf1g_work)}
        self.assigned = {}  # by exponent; `low` rises with each result
        self.computers = {}  # the program that each is registered with, by GUID
        self.accepted, self.rejected, self.progress, self.tf1g_requests = [], [], [], []
        self.hold_fetch = None  # an Event that a request for work waits for
        self.fetching = threading.Event()
        self.lock = threading.Lock()
        self.http = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.http.servers = self
        self.url = f"http://127.0.0.1:{self.http.server_port}/"
        threading.Thread(target=self.http.serve_forever, daemon=True).start()

    def close(self):
        self.http.shutdown()
        self.http.server_close()

    def hand_out(self, site, most):
        given, self.waiting[site] = self.waiting[site][:most], self.waiting[site][most:]
        self.assigned.update((work.exponent, work) for work in given)
        return given

    def by_key(self, key):
        for work in self.assigned.values():
            if work.key == key:
                return work
        raise Rejected(UNKNOWN_KEY, "No such assignment key")

    def take_result(self, line):
        try:
            self.accepted.append(self.checked(json.loads(line)))
        except Rejected as error:
            self.rejected.append((error.args[1], line))
            raise

    def checked(self, result):
        exponent = result["exponent"]
        if result["checksum"] != {"version": 1, "checksum": checksum(result)}:
            raise Rejected(BAD_PARAMETER, "Wrong checksum")
        factors = [int(factor) for factor in result.get("factors", [])]
        if result["status"] != ("F" if factors else "NF") or any(
            pow(2, exponent, factor) != 1 for factor in factors
        ):
            raise Rejected(BAD_PARAMETER, "False factor")
        work = self.assigned.get(exponent)
        if work is None or result["bitlo"] != work.low:
            raise Rejected(NO_ASSIGNMENT, "Result not needed")
        work.low = result["bithi"]
        if factors or work.low >= work.high:
            del self.assigned[exponent]
        return result

    def primenet(self, query):
        """The fields of the reply to a v5 call."""
        call = query.get("t")
        if call == "ps":
            return {"r": "Mock server"}
        if call == "uc":
            if len(query["a"]) > 64 or len(query["a"].split(",")) not in (3, 4):
                raise Rejected(BAD_PARAMETER, "parameter a")
            self.computers[query["g"]] = query["a"]
            user = query.get("u", "ANONYMOUS")
            return {"g": query["g"], "u": user, "un": user, "cn": query.get("cn", ""), "od": 1}
        if query.get("g") not in self.computers:
            raise Rejected(UNKNOWN_COMPUTER, "Unregistered computer")
        if call == "po":
            return {"od": 1}
        if call == "ga":
            return self.get_assignment(query)
        if call == "ra":
            work = Work(int(query["n"]), int(float(query["sf"])), int(float(query["ef"])))
            self.assigned[work.exponent] = work
            return {"k": work.key}
        if call == "ap":
            exponent = self.by_key(query["k"]).exponent
            self.progress.append((exponent, float(query["p"]), int(query["e"])))
            return {}
        if call == "ar":
            if query["k"] != "0":
                self.by_key(query["k"])
            self.take_result(query["m"])
            return {"pnErrorDetail": "CPU credit is 0.0001 GHz-days."}
        if call == "au":
            del self.assigned[self.by_key(query["k"]).exponent]
            return {}
        raise Rejected(BAD_CALL, "Invalid transaction")

    def get_assignment(self, query):
        if query.get("a") == "0":
            return {"a": len(self.assigned)}
        if "a" in query:
            found = list(self.assigned.values())[int(query["a"]) - 1 :]
        else:
            found = self.hand_out("primenet", 1)
        if not found:
            raise Rejected(NO_ASSIGNMENT, "No assignment available")
        work = found[0]
        return {"k": work.key, "w": 2, "n": work.exponent, "sf": work.low, "ef": work.high}

    def tf1g(self, form):
        self.tf1g_requests.append(form)
        if "unreserve-all" in form:
            count, self.assigned = len(self.assigned), {}
            return json.dumps({"unreserved_count": count})
        if "myassignments" in form:
            lines = self.assigned.values()
        else:
            lines = self.hand_out("tf1g", int(form.get("max_assignments", 10_000)))
        return "".join(f"Factor={work.exponent},{work.low},{work.high}\n" for work in lines)

    def submit_results(self, form):
        lines, rejected = form["results_file"].splitlines(), {}
        for line in lines:
            try:
                self.take_result(line)
            except Rejected as error:
                rejected.setdefault(error.args[1], []).append(line)
        count = sum(map(len, rejected.values()))
        results = {"unknown": 0, "rejected": count, "accepted": {"TF": len(lines) - count},
                   "factors": {"new": 0}, "ghd": {"TF": 0.0}}
        return json.dumps({"user_message": "Thanks", "results": results,
                           "lines": {"rejected": rejected}})


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        servers, address = self.server.servers, urllib.parse.urlsplit(self.path)
        if address.path != "/v5server/":
            return self.send_error(404)
        query = dict(urllib.parse.parse_qsl(address.query))
        if query.get("t") == "ga" and servers.hold_fetch:
            servers.fetching.set()
            servers.hold_fetch.wait()
            return None  # the client is gone by now
        fields = {"pnErrorResult": 0, "pnErrorDetail": "SUCCESS"}
        try:
            with servers.lock:
                fields.update(servers.primenet(query))
        except Rejected as error:
            fields["pnErrorResult"], fields["pnErrorDetail"] = error.args
        return self.reply("".join(f"{key}={value}\n" for key, value in fields.items()) + "==END==\n")

    def do_POST(self):
        servers = self.server.servers
        pages = {"/tf1G.php": servers.tf1g, "/submit-results.php?json=1": servers.submit_results}
        form = self.read_form()
        if self.path not in pages or "gimps_login" not in form:
            return self.send_error(400)
        with servers.lock:
            return self.reply(pages[self.path](form))

    def read_form(self):
        body = self.rfile.read(int(self.headers["Content-Length"])).decode()
        kind = self.headers["Content-Type"]
        if not kind.startswith("multipart/"):
            return dict(urllib.parse.parse_qsl(body))
        parts = email.message_from_string(f"Content-Type: {kind}\n\n{body}").get_payload()
        return {part.get_param("name", header="Content-Disposition"): part.get_payload()
                for part in parts}

    def reply(self, text):
        body = text.encode()
        self.send_response(200)
        self.send_header("Content-Type", "text/plain; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass
