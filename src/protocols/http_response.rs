//! HTTP responses. Each is the last on its connection.

const CONTENT_SECURITY_POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; \
    img-src 'self'; connect-src 'self' ws: wss:; base-uri 'none'; form-action 'none'; \
    frame-ancestors 'none'";

pub struct Response {
    status: &'static str,
    content_type: &'static str,
    more_headers: String,
    body: String,
}

impl Response {
    pub fn ok(content_type: &'static str, body: impl Into<String>) -> Response {
        Response { status: "200 OK", content_type, more_headers: String::new(), body: body.into() }
    }

    /// A `status` such as `404 Not Found`, with a sentence that explains it.
    pub fn error(status: &'static str, reason: &str) -> Response {
        Response { status, ..Response::ok("text/plain; charset=utf-8", format!("{reason}\n")) }
    }

    pub fn with_header(mut self, header: &str) -> Response {
        self.more_headers += &format!("{header}\r\n");
        self
    }

    pub fn head(&self) -> String {
        let Response { status, content_type, more_headers, body } = self;
        format!(
            "HTTP/1.1 {status}\r\nContent-Type: {content_type}\r\nContent-Length: {}\r\n\
             Content-Security-Policy: {CONTENT_SECURITY_POLICY}\r\n\
             X-Content-Type-Options: nosniff\r\nCache-Control: no-cache\r\n\
             Connection: close\r\n{more_headers}\r\n",
            body.len()
        )
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        (self.head() + &self.body).into_bytes()
    }
}
