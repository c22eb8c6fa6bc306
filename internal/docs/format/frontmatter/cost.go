package frontmatter

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/dowser-search/dowser/internal/docs/budget"
	"github.com/dowser-search/dowser/internal/docs/format/datatree"
)

// maxSize is a judgement, set far above real front matter.
const maxSize = 1 << 20

var errTooLarge = fmt.Errorf("its front matter is larger than %d MiB", maxSize>>20)

// charge spends the memory that parsing the front matter will take. It is called
// first, because the parsers cannot be stopped midway.
func charge(text string, cost *budget.Page) {
	text = strings.TrimSpace(text)
	switch {
	case strings.HasPrefix(text, "---") && yamlOpening.MatchString(text[:min(len(text), maxSize)]):
		text = text[:yamlEnd(text)]
	case strings.HasPrefix(text, "{") && jsonOpening.MatchString(text):
		decoder := json.NewDecoder(strings.NewReader(text))
		if decoder.Decode(new(json.RawMessage)) != nil {
			return
		}
		text = text[:decoder.InputOffset()]
	default:
		return
	}
	if len(text) > maxSize {
		cost.Refuse(errTooLarge)
	}
	cost.Use(datatree.YAMLCost(text))
}

func yamlEnd(text string) (end int) {
	for line := range strings.Lines(text) {
		if rule := strings.TrimRight(line, " \t\n"); end > 0 && (rule == "---" || rule == "...") {
			break
		}
		end += len(line)
	}
	return end
}
