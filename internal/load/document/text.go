package document

import (
	"bytes"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

var byteOrderMark = []byte("\ufeff")

// Text gives a file as UTF-8 with LF line ends and no byte order marks, however it was saved.
// It reports false for a file that is not text.
func Text(data []byte) ([]byte, bool) {
	if from := encodingOf(data); from != nil {
		var err error
		if data, err = from.NewDecoder().Bytes(data); err != nil {
			return nil, false
		}
	}
	data = bytes.TrimPrefix(data, byteOrderMark)
	data = bytes.TrimRight(data, "\x00\x1a") // Padding, and the end-of-file mark of Windows' copy.
	if bytes.IndexByte(data, '\r') >= 0 {
		data = bytes.ReplaceAll(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	}
	if bytes.Contains(data, byteOrderMark) { // From files joined with cat.
		data = bytes.ReplaceAll(data, []byte("\n\ufeff"), []byte("\n"))
	}
	return data, bytes.IndexByte(data, 0) < 0
}

// encodingOf gives nil for UTF-8. A file starts with a byte order mark or with ASCII, so its zero
// bytes give a wide encoding away.
func encodingOf(data []byte) encoding.Encoding {
	starts := func(prefix string) bool { return bytes.HasPrefix(data, []byte(prefix)) }
	switch {
	case len(data) < 4:
		if !starts("\xff\xfe") && !starts("\xfe\xff") {
			return nil
		}
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	case starts("\x00\x00"):
		return utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM)
	case data[2] == 0 && data[3] == 0:
		return utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM)
	case starts("\xfe\xff") || data[0] == 0:
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	case starts("\xff\xfe") || data[1] == 0:
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case !utf8.Valid(data) && !starts("\ufeff"):
		// Names and labels are ASCII, so the wrong code page can spoil only comments and descriptions.
		return charmap.Windows1252
	}
	return nil
}

// LineAt gives the line of a byte offset.
func LineAt(text []byte, offset int) int {
	return 1 + bytes.Count(text[:max(0, min(offset, len(text)))], []byte("\n"))
}
