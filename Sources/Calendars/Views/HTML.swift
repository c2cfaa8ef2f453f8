import Documents
import FoundationEssentials
import Support

/// Markup in which every interpolated string is escaped, so that a feed's text cannot become anything but text.
package struct HTML: ExpressibleByStringInterpolation, Sendable {
  package struct StringInterpolation: StringInterpolationProtocol {
    fileprivate var text = ""

    package init(literalCapacity: Int, interpolationCount: Int) { text.reserveCapacity(literalCapacity * 2) }

    package mutating func appendLiteral(_ literal: String) { text += literal }
    package mutating func appendInterpolation(_ plain: String?) { text += XML.escape(plain?.printable ?? "") }
    package mutating func appendInterpolation(_ number: Int) { text += String(number) }
    package mutating func appendInterpolation(html markup: HTML?) { text += markup?.text ?? "" }
    package mutating func appendInterpolation(html pieces: [HTML]) { for piece in pieces { text += piece.text } }
  }

  package let text: String

  package init(stringLiteral text: String) { self.text = text }
  package init(stringInterpolation: StringInterpolation) { text = stringInterpolation.text }

  /// Allows the page's own style and script, by their hashes, and nothing from anywhere else.
  package static let policy: String = {
    func hash(_ resource: Resource) -> String { "'sha256-\(Data(Digest.sha256(resource.text)).base64EncodedString())'" }
    return "default-src 'none'; style-src \(hash(.pageStyle)); script-src \(hash(.pageScript)); connect-src 'self'; "
      + "img-src data:; form-action 'self'; base-uri 'none'"
  }()

  /// A whole page. A live one refreshes itself.
  package static func document(title: String, isLive: Bool, body: HTML) -> HTML {
    """
    <!doctype html>
    <html lang="en">
    <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="\(policy)">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <meta name="referrer" content="no-referrer">
    <meta name="robots" content="noindex">
    \(html: isLive ? #"<noscript><meta http-equiv="refresh" content="60"></noscript>"# : "")
    <title>\(title)</title>
    <link rel="icon" href="data:,">
    <style>\(html: HTML(stringLiteral: Resource.pageStyle.text))</style>
    </head>
    <body\(html: isLive ? " data-live" : "")>
    \(html: body)
    <script>\(html: HTML(stringLiteral: Resource.pageScript.text))</script>
    </body>
    </html>

    """
  }

  /// The ways to subscribe to the calendar at `url`. Google and Outlook cannot sign in to one.
  package static func subscribeLinks(to url: String, name: String, needsLogin: Bool) -> HTML {
    let webcal = "webcal" + url.drop { $0 != ":" }
    let hosted: HTML = """
      <a href="https://calendar.google.com/calendar/r?cid=\(webcal.percentEncoded)" rel="noreferrer">Google</a>\
      <a href="https://outlook.live.com/calendar/0/addfromweb?url=\(url.percentEncoded)&amp;name=\(name.percentEncoded)" \
      rel="noreferrer">Outlook</a>
      """
    return """
      <div class="links"><a href="\(webcal)">Apple and other apps</a>\(html: needsLogin ? nil : hosted)\
      <input readonly aria-label="Calendar address" value="\(url)"><button type="button" class="copy" hidden>Copy</button></div>
      """
  }
}
