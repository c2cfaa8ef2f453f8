"""A CalDAV server with the habits of sabre/dav and iCloud that Radicale and Xandikos do not have."""

import re
from xml.sax.saxutils import escape

from .origin import Reply

COLLECTION = "/home/flights/"


def multistatus(resources, extra=""):
    responses = "".join(
        f"<response><href>{path}</href><propstat><prop>{found}</prop>"
        "<status>HTTP/1.1 200 OK</status></propstat></response>"
        for path, found in resources.items()
    )
    namespaces = 'xmlns="DAV:" xmlns:C="urn:ietf:params:xml:ns:caldav" xmlns:S="http://calendarserver.org/ns/"'
    return Reply(f"<multistatus {namespaces}>{responses}{extra}</multistatus>", 207)


class StrictServer:
    """It has no sync-collection, and gives no ETag for a PUT, because it rewrites what it is sent."""

    def __init__(self):
        self.items, self.version, self.home, self.has_tag = {}, 0, "/home/", True
        self.interfere = lambda request: None

    def store(self, path, body):
        self.version += 1
        self.items[path] = f'"{self.version}"', re.sub(rb"PRODID:.*", b"PRODID:strict\r", body)

    def __call__(self, request):
        return self.interfere(request) or getattr(self, request.method.lower())(request)

    def propfind(self, request):
        calendar = "<resourcetype><collection/><C:calendar/></resourcetype><displayname>Flights</displayname>"
        reminders = '<C:supported-calendar-component-set><C:comp name="VTODO"/></C:supported-calendar-component-set>'
        if request.path == COLLECTION:
            own = {COLLECTION: calendar + (f"<S:getctag>{self.version}</S:getctag>" if self.has_tag else "")}
            members = {path: f"<getetag>{tag}</getetag>" for path, (tag, _) in self.items.items()}
            return multistatus(own | (members if request.headers["Depth"] == "1" else {}))
        return {
            "/.well-known/caldav": Reply(status=301, headers={"Location": "/dav/"}),
            "/dav/": multistatus({"/dav/": "<current-user-principal><href>/me/</href></current-user-principal>"}),
            "/me/": multistatus({"/me/": f"<C:calendar-home-set><href>{self.home}</href></C:calendar-home-set>"}),
            "/home/": multistatus({"/home/": "", "/home/reminders/": calendar + reminders, COLLECTION: calendar}),
        }.get(request.path, Reply(status=405))

    def report(self, request):
        paths = set(re.findall("<href>(.*?)</href>", request.body.decode()))
        found = {path: self.items[path] for path in paths & self.items.keys()}
        data = "<getetag>{}</getetag><C:calendar-data>{}</C:calendar-data>"
        return multistatus({path: data.format(tag, escape(body.decode())) for path, (tag, body) in found.items()})

    def get(self, request):
        tag, body = self.items.get(request.path, ("", b""))
        return Reply(body, 200 if tag else 404, {"ETag": tag})

    def put(self, request):
        assert re.fullmatch(COLLECTION + r"[A-Za-z0-9-]+\.ics", request.path)
        assert b"METHOD" not in request.body and request.body.count(b"\nUID:") == 1 and b"\nDTEND" in request.body
        if not self.holds(request):
            return Reply(status=412)
        self.store(request.path, request.body)
        return Reply(status=201)

    def delete(self, request):
        if not self.holds(request):
            return Reply(status=412)
        del self.items[request.path]
        self.version += 1
        return Reply(status=204)

    def holds(self, request):
        if request.headers["If-None-Match"] == "*":
            return request.path not in self.items
        assert request.headers["If-Match"] not in (None, "*")
        return request.headers["If-Match"] == self.items.get(request.path, [None])[0]
