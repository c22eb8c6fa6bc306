package markdown

import (
	"regexp"
	"strings"

	"github.com/dowser-search/dowser/internal/docs"
)

// binding is what a name stands for in MDX: a partial, a file of code, or a value.
type binding struct {
	excerpt
	isCode bool
}

var (
	importStatement = regexp.MustCompile(`^import\s+(?:([\w$]+)?[\s,]*(?:\{([^{}]*)\}|\*\s+as\s+\w+)?\s*from\s*)?["']([^"'\n]+)["'](?: *(?:with|assert) *\{[^{}]*\})?;?[ \t]*`)
	exportStatement = regexp.MustCompile(`^export\s+(?:(?:const|let|var)\s+([\w$]+)\s*=\s*|default\b|function\b|async\b|class\b|[{*])`)
	// returnedJSX matches the markup that a component written in place returns.
	returnedJSX = regexp.MustCompile(`(?s)(?:=>|return)\s*\(?\s*(<.*>)[\s);}]*$`)
)

// scanModuleStatement consumes an import or an export, and binds the names that it brings.
func (s *scanner) scanModuleStatement() bool {
	if strings.HasPrefix(s.rest(), "import") {
		match := importStatement.FindStringSubmatch(s.ahead())
		if match != nil {
			s.at += len(match[0])
			s.bindImport(match[1], match[2], match[3])
		}
		return match != nil
	}
	if !s.isMDX || !strings.HasPrefix(s.rest(), "export") {
		return false
	}
	name, value, length := s.cutExport(s.rest())
	if name != "" {
		s.bindings[name] = exported(s.file, name, value)
	}
	s.at += length
	return length > 0
}

// cutExport reads the export that opens text. JavaScript is not parsed: the
// statement ends with the first line that closes its brackets and is not continued.
func (s *scanner) cutExport(text string) (name, value string, length int) {
	match := exportStatement.FindStringSubmatch(text)
	if match == nil {
		return "", "", 0
	}
	depth, inTemplate, isConditional := 0, false, false
	ahead := text[:max(0, min(len(text), s.lookahead))]
	for line := range strings.Lines(ahead) {
		length += len(line)
		depth += strings.Count(line, "{") + strings.Count(line, "[") - strings.Count(line, "}") - strings.Count(line, "]")
		// Prose may leave a parenthesis open, so parentheses count only where ending the statement early would show hidden text.
		isConditional = isConditional || strings.Contains(line, "user") && readsUser.MatchString(line)
		if isConditional {
			depth += strings.Count(line, "(") - strings.Count(line, ")")
		}
		inTemplate = inTemplate != (strings.Count(line, "`")%2 == 1)
		next := text[length:]
		continues := next != "" && strings.IndexByte(" \t)", next[0]) >= 0 || strings.HasSuffix(strings.TrimSpace(line), "(")
		if depth <= 0 && !inTemplate && !continues {
			return match[1], strings.Trim(text[min(len(match[0]), length):length], "; \n"), length
		}
	}
	s.lookahead -= len(ahead)
	paragraph, _, _ := strings.Cut(text, "\n\n")
	return "", "", len(paragraph)
}

// exported binds a constant to its value, and a component to the markup that it returns.
func exported(from file, name, value string) binding {
	from.where += "#" + name
	from.text, _ = stringLiteral(value)
	if match := returnedJSX.FindStringSubmatchIndex(value); match != nil {
		from.text = value[match[2]:match[3]]
		if readsUser.MatchString(value[:match[2]]) {
			from.text = "" // it may return other markup, or none, for some users
		}
	} else if strings.Contains(value, "${") && readsUser.MatchString(value) {
		from.text = ""
	}
	return binding{excerpt: excerpt{file: from}}
}

func (s *scanner) bindImport(name, named, from string) {
	loader, from, isCode := strings.Cut(from, "raw-loader!")
	if !isCode {
		from, isCode = strings.CutSuffix(loader, "?raw")
	}
	if !isCode && !docs.IsMarkdown(from) {
		return
	}
	imported := s.open(from, "")
	if name != "" {
		s.bindings[name] = binding{imported, isCode}
	}
	if named == "" {
		return
	}
	exports := s.exportsOf(imported.file)
	for item := range strings.SplitSeq(named, ",") {
		if words := strings.Fields(item); len(words) > 0 {
			s.bindings[words[len(words)-1]] = exports[words[0]]
		}
	}
	s.noteIncluded(imported)
}

func (s *scanner) exportsOf(module file) map[string]binding {
	s.lookahead += len(module.text)
	exports := map[string]binding{"default": {excerpt: excerpt{file: module}}}
	for text := module.text; text != ""; {
		name, value, length := s.cutExport(text)
		if name != "" {
			exports[name] = exported(module, name, value)
		}
		text = text[length:]
		if length == 0 {
			_, text, _ = strings.Cut(text, "\n")
		}
	}
	return exports
}
