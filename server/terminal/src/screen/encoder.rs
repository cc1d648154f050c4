//! Remembers what a viewer shows, so that a frame carries only what has changed.

use model::screen::{Encoding, TextFrame, View};

use crate::blit::{BlitPicture, Palette};
use crate::emulator::Picture;
use crate::text_frame::TextPicture;

/// One message for a viewer.
#[derive(Debug)]
pub enum Frame {
    /// For a computer, as a binary message.
    Blit(Vec<u8>),
    /// For a browser, as JSON.
    Text(TextFrame),
}

impl Frame {
    /// Tells a computer that the bell has rung. It is not acknowledged.
    pub(super) fn bell() -> Self {
        Self::Blit(vec![2])
    }
}

#[derive(Default)]
pub(super) struct FrameEncoder {
    palette: Palette,
    blit: Option<BlitPicture>,
    text: Option<TextPicture>,
}

impl FrameEncoder {
    /// Returns the frame that shows `picture`, and whether it differs from the previous one.
    pub fn encode(&mut self, picture: &Picture, view: View, number: u16) -> (Frame, bool) {
        let text = match view.encoding {
            Encoding::Unicode => TextPicture::unicode(picture),
            Encoding::Game => TextPicture::as_in_game(&self.draw_blit(picture, view)),
            Encoding::Blit => {
                let blit = self.draw_blit(picture, view);
                let frame = blit.frame(number, self.blit.as_ref());
                let changed = self.blit.as_ref().is_none_or(|shown| !shown.looks_like(&blit));
                self.blit = Some(blit);
                return (Frame::Blit(frame), changed);
            }
        };
        let frame = text.frame(number, self.text.as_ref());
        let changed = self.text.as_ref() != Some(&text);
        self.text = Some(text);
        (Frame::Text(frame), changed)
    }

    fn draw_blit(&mut self, picture: &Picture, view: View) -> BlitPicture {
        let blit = BlitPicture::draw(picture, self.palette, view.grey);
        self.palette = blit.palette;
        blit
    }
}
