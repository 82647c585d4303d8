//! Pixels, and their encodings.

use rgb::RGB8;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::engine::Bitmap;
use crate::{Error, Result};

const DEFAULT_JPEG_QUALITY: u8 = 80;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    #[default]
    #[serde(alias = "PNG")]
    Png,
    #[serde(alias = "jpg", alias = "JPEG", alias = "JPG")]
    Jpeg,
}

pub struct Image {
    pub width: u32,
    pub height: u32,
    pub pixels: Vec<RGB8>,
}

impl Image {
    pub fn blank(width: u32, height: u32) -> Self {
        Self { width, height, pixels: vec![RGB8::new(255, 255, 255); width as usize * height as usize] }
    }

    /// Copies as much of `bitmap` as fits with its corner at `left`, `top`.
    pub fn paste(&mut self, bitmap: &Bitmap, left: i64, top: i64) {
        let skipped = |offset: i64| (offset.max(0) as usize, (-offset).max(0) as usize);
        let ((own_columns, its_columns), (own_rows, its_rows)) = (skipped(left), skipped(top));
        let own = self.pixels.chunks_exact_mut(self.width as usize).skip(own_rows);
        let its = bitmap.bgrx.as_chunks::<4>().0.chunks_exact(bitmap.width.max(1) as usize).skip(its_rows);
        for (own, its) in own.zip(its) {
            let (Some(own), Some(its)) = (own.get_mut(own_columns..), its.get(its_columns..)) else { return };
            for (pixel, &[blue, green, red, _]) in own.iter_mut().zip(its) {
                *pixel = RGB8::new(red, green, blue);
            }
        }
    }

    /// Scaled down, never up, to at most this width.
    pub fn narrowed(self, max_width: Option<u32>) -> Result<Self> {
        let Some(width) = max_width.filter(|&width| width > 0 && width < self.width) else { return Ok(self) };
        let height =
            (f64::from(self.height) * f64::from(width) / f64::from(self.width)).round().max(1.0) as u32;
        let mut smaller = Self::blank(width, height);
        let [from_width, from_height, width, height] =
            [self.width, self.height, width, height].map(|side| side as usize);
        resize::new(from_width, from_height, width, height, resize::Pixel::RGB8, resize::Type::Triangle)
            .and_then(|mut resizer| resizer.resize(&self.pixels, &mut smaller.pixels))
            .map_err(Error::internal)?;
        Ok(smaller)
    }

    pub fn encode(&self, format: Format, quality: Option<u8>) -> Result<Vec<u8>> {
        let samples: &[u8] = rgb::bytemuck::cast_slice(&self.pixels);
        let mut bytes = Vec::new();
        match format {
            Format::Png => {
                let mut encoder = png::Encoder::new(&mut bytes, self.width, self.height);
                encoder.set_color(png::ColorType::Rgb);
                encoder.set_compression(png::Compression::Fastest);
                encoder
                    .write_header()
                    .and_then(|mut writer| writer.write_image_data(samples))
                    .map_err(Error::internal)?;
            }
            Format::Jpeg => jpeg_encoder::Encoder::new(&mut bytes, quality.unwrap_or(DEFAULT_JPEG_QUALITY))
                .encode(samples, self.width as u16, self.height as u16, jpeg_encoder::ColorType::Rgb)
                .map_err(Error::internal)?,
        }
        Ok(bytes)
    }
}
