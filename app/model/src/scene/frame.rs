use super::camera::Vector;

const BACKGROUND: [u8; 4] = [0x1b, 0x21, 0x1d, 0xff];
const NO_CELL: u32 = u32::MAX;

/// A face gets an outline once both its sides are this many pixels long.
const LEAST_OUTLINED: f32 = 5.0;

/// A picture that knows which cell each of its pixels shows.
#[derive(Default)]
pub struct Frame {
    /// Its width in pixels.
    pub width: usize,
    /// Red, green, blue and opacity, row by row.
    pub pixels: Vec<[u8; 4]>,
    /// How near each pixel is to the viewer.
    nearness: Vec<f32>,
    cells: Vec<u32>,
}

impl Frame {
    pub(super) fn new(width: usize, height: usize) -> Self {
        let count = width * height;
        Self {
            width,
            pixels: vec![BACKGROUND; count],
            nearness: vec![f32::MIN; count],
            cells: vec![NO_CELL; count],
        }
    }

    /// The cell that a pixel shows.
    pub fn cell_at(&self, x: usize, y: usize) -> Option<usize> {
        self.cells
            .get(y * self.width + x)
            .filter(|&&cell| x < self.width && cell != NO_CELL)
            .map(|&cell| cell as usize)
    }

    pub(super) fn set(&mut self, x: f32, y: f32, colour: [u8; 4]) {
        if (0.0..self.width as f32).contains(&x) && y >= 0.0 {
            self.pixels
                .get_mut(y as usize * self.width + x as usize)
                .into_iter()
                .for_each(|it| *it = colour);
        }
    }

    /// Fills the parallelogram that the two edges span from `corner`, where nothing is nearer.
    pub(super) fn fill(
        &mut self,
        corner: Vector,
        [a, b]: [Vector; 2],
        [red, green, blue]: [u8; 3],
        cell: Option<usize>,
    ) {
        let area = a[0] * b[1] - a[1] * b[0];
        if area.abs() < 0.01 {
            return;
        }
        let span = |to: usize, length: usize| {
            let (low, high) = (
                corner[to] + a[to].min(0.0) + b[to].min(0.0),
                corner[to] + a[to].max(0.0) + b[to].max(0.0),
            );
            low as usize..((high + 1.0) as usize).min(length)
        };
        // The width of one pixel, as a share of each edge.
        let pixel = [b, a].map(|edge| edge[0].abs().max(edge[1].abs()) / area.abs());
        let outline = if pixel[0].max(pixel[1]) * LEAST_OUTLINED < 1.0 { pixel } else { [-1.0; 2] };
        let [plain, dark] =
            [[red, green, blue, 0xff], [red - red / 7, green - green / 7, blue - blue / 7, 0xff]];
        let (columns, slope) = (span(0, self.width), [b[1] / area, -a[1] / area]);
        for y in span(1, self.pixels.len() / self.width.max(1)) {
            let (across, down) =
                (columns.start as f32 - 0.5 - corner[0], y as f32 + 0.5 - corner[1]);
            let (mut s, mut t) =
                ((across * b[1] - down * b[0]) / area, (down * a[0] - across * a[1]) / area);
            for at in y * self.width + columns.start..y * self.width + columns.end {
                (s, t) = (s + slope[0], t + slope[1]);
                let nearness = corner[2] + s * a[2] + t * b[2];
                // The slack closes the cracks that rounding would leave between faces.
                if s.min(t) > -0.002 && s.max(t) < 1.002 && nearness > self.nearness[at] {
                    self.pixels[at] = if s < outline[0] || t < outline[1] { dark } else { plain };
                    (self.nearness[at], self.cells[at]) =
                        (nearness, cell.map_or(NO_CELL, |cell| cell as u32));
                }
            }
        }
    }
}
