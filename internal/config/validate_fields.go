package config

import (
	"slices"
	"strings"
)

func (v validator) fields(f *Fields) {
	v.notEmpty(&f.ID, &f.Title)
	for _, list := range [][]string{f.Search, f.Codes, f.Metadata, f.Text} {
		for i := range list {
			v.notEmpty(&list[i])
		}
	}
	if v.countGiven(&f.Rank) == 1 {
		v.notEmpty(&f.Rank)
	}
	// A column's name is matched loosely, so the sign would be dropped in silence.
	if strings.HasPrefix(f.Rank, "-") {
		v.fail(&f.Rank, "must be a column's name, and the larger goes first: for the smaller first, give the source a column that holds the negative")
	}
	v.filters(f.Filters)
	if v.countGiven(&f.Search) == 0 {
		f.Search = []string{f.Title}
		if f.Subtitle != "" && len(f.Codes) == 0 {
			f.Search = append(f.Search, f.Subtitle)
		}
	}
	if len(f.Search)+len(f.Codes)+len(f.Text) == 0 {
		v.fail(&f.Search, "is empty and there are no codes or text, so nothing could match")
	}
	f.Codes, f.Metadata, f.Text = distinct(f.Codes), distinct(f.Metadata), distinct(f.Text)
	f.Search = distinct(slices.DeleteFunc(f.Search, func(column string) bool {
		// Long text would break the limit on a searched value. The title and the subtitle have that limit anyway.
		isLong := slices.Contains(f.Text, column) && column != f.Title && column != f.Subtitle
		return isLong || slices.Contains(f.Codes, column)
	}))
}

func (v validator) filters(filters []Filter) {
	seen := map[string]bool{}
	for i := range filters {
		filter := &filters[i]
		v.notEmpty(&filter.Field)
		if seen[filter.Field] {
			v.fail(&filter.Field, "another filter of this category has this field")
		}
		seen[filter.Field] = true
		if v.countGiven(&filter.Values) == 1 && len(filter.Values) == 0 {
			v.fail(&filter.Values, "is empty: list the values, or leave the key out to take any")
		}
		for j := range filter.Values {
			v.notEmpty(&filter.Values[j])
		}
		filter.Values = distinct(filter.Values)
	}
}

// distinct returns the items without their repeats, in order.
func distinct(items []string) (kept []string) {
	seen := map[string]bool{}
	for _, item := range items {
		if !seen[item] {
			seen[item] = true
			kept = append(kept, item)
		}
	}
	return kept
}
