# A job of version 1. Every later release must read it as the test says, so it is never edited.
pixlane: 1
steps:
  - {op: correct, calibration: line3.tif, repair: true}
  - name: lit
    op: correct
    from: input
    flat: [DAPI=dapi.tif, GFP=flats/*.tif]
    dark: dark.tif
    flat_dark: flat-dark.tif
    same_flat: true
    ignore_channel_names: true
    combine: median
    offset: 100
    bayer: RGGB
    bad_pixels: bad.png
    float: true
    transmission: true
  - {op: balance, bayer: GRBG}
  - {op: crop, region: [10, 20, 300, 200]}
  - {op: bin, factor: 2, mode: sum}
  - {op: resize, width: 100, height: 80}
  - {op: orient, turn: 90, flip: horizontal}
  - {op: convert, format: gray8, range: [0, 4095], gamma: 2.2}
  - {op: blur, sigma: 1.5}
  - {op: median, size: 5}
  - {name: light, op: stats, from: correct, region: [0, 0, 64, 48]}
  - {op: histogram, bins: 16, range: [0, 256]}
  - name: plate
    op: find
    pattern: plate.png
    mask: masks/plate.png
    method: zncc
    gray: true
    angle: [-180, 180]
    scale: [0.9, 1.1]
    search: pyramid
    threshold: 0.7
    max_overlap: 0
    max_matches: 5
checks:
  - {value: plate.count, min: 1, max: 1}
  - {value: plate.score, min: 0.9}
  - {value: light.mean, max: 3000.5}
