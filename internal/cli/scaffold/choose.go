package scaffold

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// maxTables keeps the draft of a large schema short enough to read. It is a judgement, not a measurement.
const maxTables = 10

// Omission names the tables that were left out for one reason.
type Omission struct {
	Reason string
	Tables []string
}

func (o Omission) String() string { return o.Reason + ": " + strings.Join(o.Tables, ", ") }

func (d *Draft) omit(table, reason string) {
	at := slices.IndexFunc(d.Omissions, func(o Omission) bool { return o.Reason == reason })
	if at < 0 {
		at, d.Omissions = len(d.Omissions), append(d.Omissions, Omission{Reason: reason})
	}
	d.Omissions[at].Tables = append(d.Omissions[at].Tables, table)
}

// choose returns the tables to draft, and notes why it leaves out each of the others.
func (d *Draft) choose(tables []*table) (chosen []*table, err error) {
	if len(d.Tables) > 0 {
		return d.chooseNamed(tables)
	}
	for _, t := range tables {
		if reason := t.whyUnfit(); reason != "" {
			d.omit(t.name, reason)
		} else {
			chosen = append(chosen, t)
		}
	}
	if len(chosen) == 0 {
		var reasons []string
		for _, o := range d.Omissions {
			reasons = append(reasons, o.String())
		}
		return nil, fmt.Errorf("no table looks searchable, so name one with --table (%s)", strings.Join(reasons, "; "))
	}
	likeliest := byLikelihood(chosen, tables)
	surplus := likeliest[min(len(likeliest), maxTables):]
	return slices.DeleteFunc(chosen, func(t *table) bool {
		isSurplus := slices.Contains(surplus, t)
		if isSurplus {
			d.omit(t.name, fmt.Sprintf("searchable, but not among the %d likeliest", maxTables))
		}
		return isSurplus
	}), nil
}

func (d *Draft) chooseNamed(tables []*table) (chosen []*table, err error) {
	var names []string
	for _, t := range tables {
		names = append(names, t.name)
		if slices.Contains(d.Tables, t.name) {
			chosen = append(chosen, t)
		} else {
			d.omit(t.name, "not named with --table")
		}
	}
	for _, name := range d.Tables {
		if !slices.Contains(names, name) {
			return nil, fmt.Errorf("there is no table %q; the tables are %s", name, strings.Join(names, ", "))
		}
	}
	return chosen, nil
}

// whyUnfit says why a table is not worth a category, or returns nothing if it is.
func (t *table) whyUnfit() string {
	noun, hasTitle, hasText := t.noun(), t.title() != "", len(t.text()) > 0
	switch {
	case bookkeepingTable.MatchString(noun):
		return "the bookkeeping of migrations or a framework"
	case secretTable.MatchString(noun):
		return "by its name, it may hold secrets"
	case logTable.MatchString(noun):
		return "by its name, a log"
	case !hasTitle && !hasText && t.joinsOthers():
		return "a join table"
	case t.id() == "":
		return "no column is an id"
	case hasTitle:
		return ""
	case hasText:
		return t.whyPrivate()
	}
	return "no name, subject, number or text to search"
}

// joinsOthers reports whether a table refers to two others, and holds memberships or little else.
func (t *table) joinsOthers() bool {
	references, routine := 0, t.matching(slices.Concat([]string{"id", "role"}, rankNames, deletedNames)...)
	for _, column := range t.columns {
		if isReference(column) {
			references++
		}
	}
	return references >= 2 && (membershipTable.MatchString(t.noun()) || len(t.columns)-references-len(routine) <= 1)
}

// byLikelihood sorts a copy of the candidates: first what people often look for, then what the most tables refer to.
func byLikelihood(candidates, all []*table) []*table {
	references := map[string]int{}
	for _, t := range all {
		for _, column := range t.columns {
			references[words(column)]++
		}
	}
	score := map[*table]int{}
	for _, t := range candidates {
		// The last word counts too, since many schemas give their tables a prefix, as in shop_orders.
		noun := t.noun()
		for _, name := range []string{noun, noun[strings.LastIndex(noun, "_")+1:]} {
			score[t] += references[name+"_id"]
			if slices.Contains(soughtNouns, name) {
				score[t] += len(all)
			}
		}
	}
	return slices.SortedStableFunc(slices.Values(candidates), func(a, b *table) int { return cmp.Compare(score[b], score[a]) })
}
