package fits

import (
	"image"
	"strings"
	"testing"
)

func headerOf(lines ...string) Header {
	var text strings.Builder
	for _, line := range lines {
		text.WriteString((line + strings.Repeat(" ", cardSize))[:cardSize])
	}
	return parseHeader(text.String())
}

func TestHowAFrameWasTaken(t *testing.T) {
	type shot struct {
		exposure            float64
		binning             image.Point
		filter, kind, bayer string
	}
	for name, c := range map[string]struct {
		lines []string
		want  shot
	}{
		"MaxIm DL": {
			[]string{"EXPTIME =   90.000000000000000 /Exposure time in seconds", "XBINNING=                    2", "YBINNING=                    2",
				"FILTER  = 'Ha      ' /          Filter used", "IMAGETYP= 'Light Frame' /       Type of image", "BAYERPAT= 'RGGB'", "XBAYROFF= 1", "YBAYROFF= 0"},
			shot{90, image.Pt(2, 2), "Ha", "light", "GRBG"},
		},
		"N.I.N.A.": {
			[]string{"IMAGETYP= 'DARKFLAT'", "EXPOSURE= 1.5", "XBINNING= 1", "BAYERPAT= 'GBRG'", "ROWORDER= 'TOP-DOWN'"},
			shot{1.5, image.Pt(1, 1), "", "flat dark", "GBRG"},
		},
		"Siril":           {[]string{"EXPTIME = 3.2E-05", "IMAGETYP= 'Master Bias'", "BAYERPAT= 'RGGB'", "ROWORDER= 'BOTTOM-UP'"}, shot{32e-6, image.Point{}, "", "bias", "GBRG"}},
		"IRAF":            {[]string{"EXPTIME = 1.2D2", "CCDSUM  = '2 4'", "IMAGETYP= 'zero'"}, shot{120, image.Pt(2, 4), "", "bias", ""}},
		"NULs for spaces": {[]string{"EXPTIME\x00= 2", "FILTER\x00\x00= 'V'"}, shot{2, image.Point{}, "V", "", ""}},
		"careless":        {[]string{"exptime=0,25", "FILTER  = O III / no quotes", "FRAME   = 'Twilight flat", "BAYERPAT= 'NONE'"}, shot{0.25, image.Point{}, "O III", "flat", ""}},
	} {
		h := headerOf(c.lines...)
		seconds, _ := h.Exposure()
		if got := (shot{seconds, h.Binning(), h.Filter(), h.Kind(), h.Bayer(100)}); got != c.want {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}
