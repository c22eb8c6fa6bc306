package docs

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// Decode reads UTF-8, or what a byte order mark announces, and ends each line
// with "\n". Bytes that are not text are replaced; badLine is the first line
// that has any, or zero.
func Decode(data []byte) (text string, badLine int) {
	if decoded, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data); err == nil {
		data = decoded
	}
	text = string(data)
	if strings.Contains(text, "\r") {
		text = lineEnds.Replace(text)
	}
	if isText(text) {
		return text, 0
	}
	for line := range strings.Lines(text) {
		badLine++
		if !isText(line) {
			break
		}
	}
	return strings.ToValidUTF8(strings.ReplaceAll(text, "\x00", "\xff"), "\uFFFD"), badLine
}

func isText(s string) bool { return utf8.ValidString(s) && !strings.Contains(s, "\x00") }
