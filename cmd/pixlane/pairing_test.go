package main

import (
	"encoding/binary"
	"fmt"
	"strings"
	"testing"
)

// named makes an OME stack of one time point, whose channels are two pixels each.
func named(names string, pixels ...byte) []byte {
	var channels strings.Builder
	for name := range strings.FieldsSeq(names) {
		fmt.Fprintf(&channels, `<Channel Name=%q SamplesPerPixel="1"/>`, name)
	}
	pages := len(pixels) / 2
	description := fmt.Sprintf(`<OME><Image><Pixels DimensionOrder="XYCZT" SizeC="%d" SizeZ="1" SizeT="1">%s</Pixels></Image></OME>`+"\x00", pages, &channels)
	var file []byte
	for page := range pages {
		file = appendPage(file, tiffOf(2, 1, description, pixels[2*page:][:2]), page == pages-1)
	}
	return file
}

// appendPage adds a file made by tiffOf to another as its next page, and moves the page's offsets along.
func appendPage(file, page []byte, last bool) []byte {
	const text, strip, next = 10 + 4*12 + 8, 10 + 5*12 + 8, 10 + 8*12
	for _, at := range []int{text, strip} {
		binary.LittleEndian.PutUint32(page[at:], binary.LittleEndian.Uint32(page[at:])+uint32(len(file)))
	}
	if !last {
		binary.LittleEndian.PutUint32(page[next:], uint32(len(file)+len(page)+8))
	}
	return append(file, page...)
}

// microscope has flats whose gains are 2 and 2/3 for DAPI, and the other way round for GFP. With the right ones, both
// stacks become 20, 20, 40, 40.
func microscope(t *testing.T) *shell {
	s := newShell(t)
	s.put("raw.tif", named("DAPI GFP", 10, 30, 60, 20))
	s.put("plain.tif", hyperstack(2, 10, 30, 60, 20))
	s.put("same.tif", named("DAPI GFP", 50, 150, 150, 50))
	s.put("swapped.tif", named("gfp DAPI", 150, 50, 50, 150))
	s.put("more.tif", named("Cy5 GFP DAPI", 9, 9, 150, 50, 50, 150))
	s.put("other.tif", named("Hoechst FITC", 50, 150, 150, 50))
	s.put("unnamed.tif", hyperstack(2, 50, 150, 150, 50))
	s.put("named/1.tif", named("GFP", 150, 50))
	s.put("named/2.tif", named("DAPI", 50, 150))
	s.save("dapi.tif", row[uint8](50, 150))
	s.save("gfp.tif", row[uint8](150, 50))
	return s
}

func TestChannelsGoByName(t *testing.T) {
	s := microscope(t)
	for _, line := range []string{
		"raw.tif --flat same.tif",
		"raw.tif --flat swapped.tif",
		"raw.tif --flat more.tif",
		"raw.tif --flat swapped.tif --flat same.tif",
		"raw.tif --flat unnamed.tif",
		"raw.tif --flat named",
		"raw.tif --flat other.tif --ignore-channel-names",
		"raw.tif --flat GFP=gfp.tif --flat DAPI=dapi.tif",
		"raw.tif --flat GFP=gfp.tif --flat 0=dapi.tif --flat gfp=named/1.tif",
		"plain.tif --flat same.tif",
		"plain.tif --flat 1=gfp.tif --flat 0=dapi.tif",
	} {
		t.Log(line)
		s.run("correct --force -o out.tif " + line)
		s.equal(s.pixels("out.tif"), []byte{20, 20, 40, 40})
	}
}

func TestStacksOfOneRunMayOrderTheirChannelsDifferently(t *testing.T) {
	s := microscope(t)
	s.put("second.tif", named("GFP DAPI", 60, 20, 10, 30))
	s.put("dark.tif", named("GFP DAPI", 3, 3, 1, 1))
	s.equal([]byte(s.run("correct raw.tif second.tif --flat same.tif -o -").stdout), []byte{20, 20, 40, 40, 40, 40, 20, 20})
	s.equal([]byte(s.run("correct raw.tif second.tif --dark dark.tif -o -").stdout), []byte{9, 29, 57, 17, 57, 17, 9, 29})
}

func TestChannelsThatDisagreeAreRefused(t *testing.T) {
	s := microscope(t)
	s.put("numbered.tif", named("1 2", 10, 30, 60, 20))
	for line, phrases := range map[string][]string{
		"raw.tif --flat other.tif":                        {"has the channel DAPI", "is for Hoechst, FITC", "--ignore-channel-names"},
		"raw.tif --dark other.tif":                        {"--dark other.tif is for Hoechst, FITC"},
		"raw.tif --flat same.tif --flat other.tif":        {"other.tif: its channel Hoechst", "DAPI, GFP"},
		"raw.tif --flat named/2.tif":                      {"has the channel GFP", "is for DAPI", "--flat GFP=INPUT"},
		"named/1.tif --flat named/2.tif":                  {"has the channel GFP", "is for DAPI"},
		"plain.tif --flat named":                          {"does not name its channel 0", "--flat 0=INPUT"},
		"raw.tif --flat named --flat dapi.tif":            {"some do not say which"},
		"raw.tif --flat DAPI=dapi.tif":                    {"add --flat GFP=INPUT"},
		"raw.tif --flat DAPI=same.tif":                    {"same.tif: it has 2 channels"},
		"plain.tif --flat 1=dapi.tif --flat 2=gfp.tif":    {"add --flat 0=INPUT"},
		"numbered.tif --flat 0=dapi.tif --flat 1=gfp.tif": {"add --flat 2=INPUT"},
	} {
		s.fails(statusFailed, "correct -o out.tif "+line, phrases...)
	}
	s.fails(statusUsage, "correct raw.tif --flat DAPI=dapi.tif --flat gfp.tif -o out.tif", "each as CHANNEL=INPUT")
	s.fails(statusFailed, "correct raw.tif --flat DAPI=dapi.tif --flat GFP=gfp.tif -o gfp.tif --force", "also an input")
}

func TestTheAdviceOnTwoFlatsGivesEachChannelItsOwn(t *testing.T) {
	s := microscope(t)
	const advice = "--flat 0=dapi.tif --flat 1=gfp.tif"
	s.fails(statusFailed, "correct plain.tif --flat dapi.tif --flat gfp.tif -o out.tif", advice)
	s.equal([]byte(s.run("correct plain.tif -o - "+advice).stdout), []byte{20, 20, 40, 40})
}

func TestOneDarkServesAllChannels(t *testing.T) {
	s := microscope(t)
	s.put("dark.tif", named("Shutter", 4, 4))
	s.save("second.tif", row[uint8](6, 6))
	got := s.run("correct raw.tif --dark dark.tif -o -")
	s.equal([]any{[]byte(got.stdout), got.stderr}, []any{[]byte{6, 26, 56, 16}, ""})
	got = s.run("correct raw.tif --dark dark.tif --dark second.tif -o -")
	s.equal([]byte(got.stdout), []byte{5, 25, 55, 15})
	s.contains(got.stderr, "combined into one", "--dark 0=dark.tif --dark 1=second.tif")
}

func TestAFileWithAnEqualsSignIsNoChannel(t *testing.T) {
	s := newShell(t)
	s.save("raw.tif", row[uint8](10, 30))
	s.save("gain=2/flat.tif", row[uint8](50, 150))
	for _, flat := range []string{"gain=2", "gain=2/flat.tif", "gain=2/*.tif", "gain=*/"} {
		s.equal([]byte(s.run("correct raw.tif -o - --flat "+flat).stdout), []byte{20, 20})
	}
}
