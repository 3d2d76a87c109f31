//! The browser client's files, compiled into the binary. Nothing else is ever served.

macro_rules! browser_files {
    ($($name:literal,)*) => {
        &[$(($name, include_str!(concat!("../browser/", $name)))),*]
    };
}

/// Each file's name and contents.
const FILES: &[(&str, &str)] = browser_files![
    "account.js",
    "alerts.js",
    "base.css",
    "chat.css",
    "chat.js",
    "colours.js",
    "composer.js",
    "connection.js",
    "countdown.js",
    "dom.js",
    "engine.svg",
    "game.js",
    "hills.svg",
    "icon.svg",
    "index.html",
    "layout.css",
    "lobby.js",
    "log.js",
    "main.js",
    "netmgr.js",
    "panels.css",
    "passengers.svg",
    "platform.js",
    "protocol.js",
    "replay.js",
    "scene.css",
    "scene.js",
    "scores.js",
    "skyline.svg",
    "state.js",
    "story.js",
    "title.svg",
    "toast.js",
    "train.css",
    "wire.js",
];

/// The content type and the contents of the file at a URL's `path`.
pub fn find(path: &str) -> Option<(&'static str, &'static str)> {
    let wanted = if path == "/" { "index.html" } else { path.strip_prefix('/')? };
    let (name, contents) = FILES.iter().find(|(name, _)| *name == wanted)?;
    let content_type = match name.rsplit_once('.')?.1 {
        "html" => "text/html; charset=utf-8",
        "css" => "text/css; charset=utf-8",
        "js" => "text/javascript; charset=utf-8",
        "svg" => "image/svg+xml",
        _ => return None,
    };
    Some((content_type, contents))
}
