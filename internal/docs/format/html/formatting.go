package html

import (
	"golang.org/x/net/html/atom"
)

// openElements gives an upper bound on the nodes that the parser makes for each tag.
//
// A tag usually makes one node. But HTML "reconstructs the active formatting
// elements": an element such as b, which another tag has closed, is made again
// for the text that follows. With 400 of them unclosed, each "<p>x" is 400 nodes.
// So a formatting element counts as open here until its own end tag arrives
// while nothing inside it is open.
type openElements struct {
	stack []element
	// foreign counts the svg and math elements on the stack.
	foreign int
	// identical counts the open formatting elements by how their tags are written.
	identical map[uint64]int
	// reconstructed is what the parser may make again. Of the open links, that is at most one.
	reconstructed, largestLink nodeCount
	links                      int
}

// maxIdentical is how many equal formatting elements the parser remembers.
const maxIdentical = 3

type element struct {
	tag        atom.Atom
	attributes int
	// tagHash is a hash of the tag as it is written.
	tagHash uint64
}

// nodeCount is a number of nodes, and of the attributes on them.
type nodeCount struct{ nodes, attributes int }

func (e element) nodeCount() nodeCount { return nodeCount{1, e.attributes} }

func (w nodeCount) plus(other nodeCount, times int) nodeCount {
	return nodeCount{w.nodes + times*other.nodes, w.attributes + times*other.attributes}
}

// start returns what a start tag may make.
func (o *openElements) start(e element, closesItself bool) nodeCount {
	made := e.nodeCount()
	switch {
	case e.tag == atom.A && o.links > 0 || e.tag == atom.Nobr:
		made = made.plus(o.misnested(), 1) // each ends the one before it
	case e.tag == atom.Tr || e.tag == atom.Td || e.tag == atom.Th || e.tag == atom.Col:
		made = made.plus(o.formatting(), 1)
		if e.tag != atom.Td && e.tag != atom.Th || o.top() == atom.Table {
			made.nodes++ // the group or row that it implies
		}
	case !isFormatting(e.tag) && e.tag != atom.Span && e.tag != atom.Br && e.tag != atom.Img:
		made = made.plus(o.formatting(), 1)
	}
	isForeign := e.tag == atom.Svg || e.tag == atom.Math
	if isVoid(e.tag) || closesItself && (o.foreign > 0 || isForeign) && !isFormatting(e.tag) {
		return made
	}
	if hasOptionalEnd(e.tag) && o.top() == e.tag {
		o.pop()
	}
	o.stack = append(o.stack, e)
	o.count(e, 1)
	return made
}

// end returns what an end tag may make.
func (o *openElements) end(tag atom.Atom) nodeCount {
	var made nodeCount
	for !isFormatting(tag) && o.top() != tag && hasOptionalEnd(o.top()) {
		o.pop()
	}
	switch {
	case len(o.stack) > 0 && o.top() == tag:
		o.pop()
		made = o.formatting() // the parser may have made some again inside it
	case isFormatting(tag):
		made = o.misnested()
	default:
		made = o.formatting().plus(nodeCount{nodes: 1}, 1) // a stray </p> makes a paragraph
	}
	return made
}

func (o *openElements) formatting() nodeCount { return o.reconstructed.plus(o.largestLink, 1) }

// misnested allows for the copies by which the parser untangles <b><p></b>.
func (o *openElements) misnested() nodeCount { return nodeCount{}.plus(o.formatting(), 3) }

func (o *openElements) top() atom.Atom {
	if len(o.stack) == 0 {
		return 0
	}
	return o.stack[len(o.stack)-1].tag
}

func (o *openElements) pop() {
	last := len(o.stack) - 1
	o.count(o.stack[last], -1)
	o.stack = o.stack[:last]
}

// count notes that e was opened, if by is 1, or closed, if by is -1.
func (o *openElements) count(e element, by int) {
	switch {
	case e.tag == atom.Svg || e.tag == atom.Math:
		o.foreign += by
	case e.tag == atom.A:
		o.links += by
		o.largestLink = nodeCount{1, max(o.largestLink.attributes, e.attributes)}
		if o.links == 0 {
			o.largestLink = nodeCount{}
		}
	case isFormatting(e.tag):
		before := o.identical[e.tagHash]
		o.identical[e.tagHash] += by
		o.reconstructed = o.reconstructed.plus(e.nodeCount(), min(before+by, maxIdentical)-min(before, maxIdentical))
	}
}

func isFormatting(tag atom.Atom) bool {
	switch tag {
	case atom.A, atom.B, atom.Big, atom.Code, atom.Em, atom.Font, atom.I, atom.Nobr, atom.S, atom.Small,
		atom.Strike, atom.Strong, atom.Tt, atom.U:
		return true
	}
	return false
}

func isVoid(tag atom.Atom) bool {
	switch tag {
	case atom.Area, atom.Base, atom.Br, atom.Col, atom.Embed, atom.Hr, atom.Img, atom.Input, atom.Link, atom.Meta,
		atom.Source, atom.Track, atom.Wbr:
		return true
	}
	return false
}

func hasOptionalEnd(tag atom.Atom) bool {
	switch tag {
	case atom.P, atom.Li, atom.Dt, atom.Dd, atom.Option, atom.Tr, atom.Td, atom.Th, atom.Thead, atom.Tbody, atom.Tfoot:
		return true
	}
	return false
}
