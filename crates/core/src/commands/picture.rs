//! Pictures of the page.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::agent::Agent;
use crate::command::{Command, CommandSpec, EffectClass};
use crate::engine::{Bitmap, View};
use crate::{Call, Error, Result};

pub(super) fn commands() -> Vec<CommandSpec> {
    vec![CommandSpec::of::<Screenshot>()]
}

/// Take a picture of the viewport.
#[derive(Default, Deserialize, JsonSchema)]
pub struct Screenshot {
    /// Where to save it. Without one, the reply holds it as base64.
    pub path: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Picture {
    pub width: u32,
    pub height: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub base64: Option<String>,
}

impl Command for Screenshot {
    const NAME: &'static str = "screenshot";
    const EFFECT: EffectClass = EffectClass::Reads;
    const POSITIONAL: &'static [&'static str] = &["path"];
    type Output = Picture;

    fn run(self, call: &Call) -> Result<Picture> {
        let path = self.path.map(|path| call.path(&path)).transpose()?;
        let window = Agent::main(&call.window()?, &call.deadline)?.window;
        let bitmap = window.ask_page(&call.deadline, "the page to draw", View::capture)?;
        let image = encode_png(&bitmap).map_err(Error::internal)?;
        if let Some(path) = &path {
            std::fs::write(path, &image)
                .map_err(|cause| Error::file(format_args!("write {}", path.display()), &cause))?;
        }
        Ok(Picture {
            width: bitmap.width,
            height: bitmap.height,
            base64: path.is_none().then(|| BASE64_STANDARD.encode(image)),
            path: path.map(|path| path.display().to_string()),
        })
    }
}

fn encode_png(bitmap: &Bitmap) -> Result<Vec<u8>, png::EncodingError> {
    let rgb: Vec<u8> = bitmap.bgrx.chunks_exact(4).flat_map(|pixel| [pixel[2], pixel[1], pixel[0]]).collect();
    let mut image = Vec::new();
    let mut encoder = png::Encoder::new(&mut image, bitmap.width, bitmap.height);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_compression(png::Compression::Fast);
    encoder.write_header()?.write_image_data(&rgb)?;
    Ok(image)
}
