package tiff

import (
	"encoding/xml"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pixlane/pixlane/internal/format/raster"
)

// An omeFile names one of the files over which a description spreads its planes.
type omeFile struct {
	Name string `xml:"FileName,attr"`
	UUID string `xml:",chardata"`
}

// file is zero for a block that names none, and so means the file that holds the description.
func (b omeBlock) file() omeFile {
	if b.File == nil {
		return omeFile{}
	}
	return omeFile{baseName(b.File.Name), strings.TrimSpace(b.File.UUID)}
}

// baseName takes the folders from a path of any system.
func baseName(path string) string { return path[strings.LastIndexAny(path, `/\`)+1:] }

// readOME parses the description of the file at path. Where that only names a file beside it, as Micro-Manager's does
// when it has no room for more, it returns the description in that one.
func readOME(description, path string) (doc omeDocument, err error) {
	if err := xml.Unmarshal([]byte(description), &doc); err != nil {
		return doc, fmt.Errorf("the OME description cannot be read (%w)", err)
	}
	if doc.Elsewhere == nil || len(doc.Images) > 0 {
		return doc, nil
	}
	var whole omeDocument
	folder, _ := filepath.Split(path)
	name := baseName(doc.Elsewhere.MetadataFile)
	if xml.Unmarshal([]byte(descriptionIn(folder+name)), &whole) != nil {
		return doc, fmt.Errorf("the OME description is in %q, which cannot be read beside this file", name)
	}
	whole.UUID = doc.UUID
	return whole, nil
}

// descriptionIn returns a TIFF file's first description, all of any other file, or "" if it cannot.
func descriptionIn(path string) string {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return ""
	}
	opened, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer opened.Close()
	f := raster.NewFile(opened, info.Size())
	if d, err := firstDirectory(f); err == nil {
		return d.text(tagDescription, maxDescription)
	}
	text, _ := io.ReadAll(io.LimitReader(f, maxDescription)) // a part of it is no XML
	return string(text)
}

// isHere returns a test of whether a block's pages are in the file at path. The document's UUID says so best, since
// it outlasts a change of name, but Micro-Manager leaves that out.
func (doc omeDocument) isHere(path string) (func(omeFile) bool, error) {
	var named []omeFile
	unnamed := false
	for _, image := range doc.Images {
		for _, b := range image.Pixels.Blocks {
			if f := b.file(); f == (omeFile{}) {
				unnamed = true
			} else {
				named = append(named, f)
			}
		}
	}
	named = slices.Compact(named)
	name, several := baseName(path), len(named) > 1
	for _, matches := range [...]func(omeFile) bool{
		func(f omeFile) bool { return f.UUID != "" && f.UUID == doc.UUID },
		func(f omeFile) bool { return f.Name == name },
		func(f omeFile) bool { return strings.EqualFold(f.Name, name) },
		func(omeFile) bool { return !several && !unnamed }, // it has been renamed
	} {
		if slices.ContainsFunc(named, matches) {
			return func(f omeFile) bool { return f == omeFile{} || matches(f) }, nil
		}
	}
	if several && !unnamed {
		return nil, fmt.Errorf("the OME description is of several files, such as %q, and none has this file's name", named[0].Name)
	}
	return func(f omeFile) bool { return f == omeFile{} }, nil
}
