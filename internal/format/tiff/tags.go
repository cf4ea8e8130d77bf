// Package tiff reads and writes TIFF stacks, classic and BigTIFF.
//
// A file is a chain of directories of tags. Each describes a page, whose pixels lie in chunks (strips or tiles) that
// are compressed one by one. The first page's description may arrange the pages on ImageJ or OME axes.
package tiff

type tag uint16

const (
	tagNewSubfileType  tag = 254
	tagSubfileType     tag = 255
	tagWidth           tag = 256
	tagHeight          tag = 257
	tagBitsPerSample   tag = 258
	tagCompression     tag = 259
	tagPhotometric     tag = 262
	tagFillOrder       tag = 266
	tagDescription     tag = 270
	tagStripOffsets    tag = 273
	tagOrientation     tag = 274
	tagSamplesPerPixel tag = 277
	tagRowsPerStrip    tag = 278
	tagStripByteCounts tag = 279
	tagMaxSampleValue  tag = 281
	tagXResolution     tag = 282
	tagYResolution     tag = 283
	tagPlanarConfig    tag = 284
	tagT4Options       tag = 292
	tagResolutionUnit  tag = 296
	tagSoftware        tag = 305
	tagPredictor       tag = 317
	tagColorMap        tag = 320
	tagTileWidth       tag = 322
	tagTileHeight      tag = 323
	tagTileOffsets     tag = 324
	tagTileByteCounts  tag = 325
	tagSubDirectories  tag = 330
	tagExtraSamples    tag = 338
	tagSampleFormat    tag = 339
	tagJPEGTables      tag = 347
	tagDepth           tag = 32997
	tagMetaMorphPlanes tag = 33629
	tagZeissLSM        tag = 34412
	tagDNGVersion      tag = 50706
	tagImageJSizes     tag = 50838
	tagImageJBlocks    tag = 50839
)

// The types of a tag's values.
const (
	typeByte     = 1
	typeASCII    = 2
	typeShort    = 3
	typeLong     = 4
	typeRational = 5
	typeLong8    = 16
)

// typeSizes is 0 for the types that TIFF does not define.
var typeSizes = [...]int{1: 1, 2: 1, 3: 2, 4: 4, 5: 8, 6: 1, 7: 1, 8: 2, 9: 4, 10: 8, 11: 4, 12: 8, 13: 4, 16: 8, 17: 8, 18: 8}

// The values of tagPhotometric.
const (
	whiteIsZero = 0
	blackIsZero = 1
	rgb         = 2
	paletted    = 3
	yCbCr       = 6
	colorFilter = 32803
	linearRaw   = 34892
)

// The values of tagExtraSamples.
const (
	unspecifiedSample  = 0
	premultipliedAlpha = 1
	straightAlpha      = 2
)

// The values of tagResolutionUnit.
const (
	noUnit     = 1
	inch       = 2
	centimeter = 3
)

// software marks our own files, in which tagMaxSampleValue is the white level.
// Elsewhere it may be the brightest value that happens to occur, and clamping to that would lose data.
const software = "pixlane"

// A variant is classic TIFF or BigTIFF, which differ in the sizes of their fields.
type variant struct {
	countSize  int // of the number of entries in a directory
	offsetSize int // also of an entry's count, and of the value that it can hold itself
}

var (
	classic = variant{countSize: 2, offsetSize: 4}
	bigTIFF = variant{countSize: 8, offsetSize: 8}
)

func (v variant) entrySize() int { return 4 + 2*v.offsetSize }

func (v variant) directorySize(entries int) int {
	return v.countSize + entries*v.entrySize() + v.offsetSize
}
