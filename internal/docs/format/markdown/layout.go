package markdown

import "strings"

// layout undoes the indentation that components and admonitions give their
// content, which plain Markdown would take for code, and keeps that of lists.
type layout struct {
	containers []container
	// lists holds the margin of each open list item's content.
	lists  []int
	inCode bool
}

// container moves its content from one indentation to another.
type container struct {
	// name is the tag that closes it. Without one, it ends with its indentation.
	name     string
	opener   int
	from, to int
}

// unset is the indentation of a container whose first line is still to come.
const unset = 1 << 30

// place returns the margin for a line, and whether it is indented code.
func (l *layout) place(indent int, content string, isMDX, startsBlock bool) (margin int, isCode bool) {
	for len(l.containers) > 1 && l.top().name == "" && indent <= l.top().opener {
		l.containers = l.containers[:len(l.containers)-1]
	}
	top := l.top()
	top.from = min(top.from, indent)
	margin = top.to + indent - top.from
	for len(l.lists) > 0 && margin < l.listMargin() {
		l.lists = l.lists[:len(l.lists)-1]
	}
	const codeIndent = 4
	floor := max(top.to, l.listMargin())
	if margin >= floor+codeIndent && (isMDX || top.name != "") {
		margin = floor
	}
	l.inCode = margin >= floor+codeIndent && (startsBlock || l.inCode)
	if l.inCode {
		return margin, true
	}
	if width := listMarkerWidth(content); width > 0 {
		l.lists = append(l.lists, margin+width)
	}
	return margin, false
}

func (l *layout) top() *container { return &l.containers[len(l.containers)-1] }

func (l *layout) listMargin() int {
	if len(l.lists) == 0 {
		return 0
	}
	return l.lists[len(l.lists)-1]
}

func (l *layout) open(name string, indent, margin int) {
	if len(l.containers) < maxNesting {
		l.containers = append(l.containers, container{name: name, opener: indent, from: unset, to: margin})
	}
}

// close ends the innermost container of that name, and returns its margin.
func (l *layout) close(name string) (margin int, found bool) {
	for i := len(l.containers) - 1; i > 0; i-- {
		if closed := l.containers[i]; closed.name == name {
			l.containers = l.containers[:i]
			return closed.to, true
		}
	}
	return 0, false
}

// cutIndent returns the width of a line's indentation, and the rest.
func cutIndent(line string) (width int, content string) {
	const tabStop = 4
	for i := range len(line) {
		switch line[i] {
		case ' ':
			width++
		case '\t':
			width += tabStop - width%tabStop
		default:
			return width, line[i:]
		}
	}
	return width, ""
}

// listMarkerWidth returns the length of "- " or "1. " with its spaces, or zero.
func listMarkerWidth(content string) int {
	rest := strings.TrimLeft(content, "0123456789")
	markers := "-+*:"
	if len(rest) < len(content) {
		markers = ".)"
	}
	if len(rest) < 2 || strings.IndexByte(markers, rest[0]) < 0 || rest[1] != ' ' && rest[1] != '\t' {
		return 0
	}
	return len(content) - len(strings.TrimLeft(rest[1:], " \t"))
}

// cutMarkers returns a line without the quote and list markers that open it, and their number.
func cutMarkers(line string) (content string, markers int) {
	for ; ; markers++ {
		line = strings.TrimLeft(line, " \t")
		if width := listMarkerWidth(line); width > 0 {
			line = line[width:]
		} else if strings.HasPrefix(line, ">") {
			line = line[1:]
		} else {
			return line, markers
		}
	}
}
