package config

import (
	"encoding/json"
	"math"
	"net/netip"
	"os"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"
)

// variable matches $${, which stands for ${, and a ${ with the name that should follow it.
var variable = regexp.MustCompile(`\$\$\{|\$\{(?:[A-Za-z_]\w*\})?`)

// expand reads the environment into a value. What it reads is text: it is
// neither parsed as YAML nor expanded again.
func (d *decoder) expand(written string, at *place) (text string, ok bool) {
	at.written, ok = written, true
	text = variable.ReplaceAllStringFunc(written, func(match string) string {
		switch match {
		case "$${":
			return "${"
		case "${":
			d.failAt(at, "${ must be followed by a variable's name and }: write $${ for the characters themselves")
			ok = false
			return ""
		}
		name := match[2 : len(match)-1]
		value, set := os.LookupEnv(name)
		if !set {
			d.unset = append(d.unset, &place{parent: at, line: at.line, unset: name})
			at.unset, ok = name, false
		}
		return value
	})
	return text, ok
}

var booleans = map[string]bool{"true": true, "yes": true, "on": true, "false": false, "no": false, "off": false}

// isObject reports whether t is a struct that is written as a mapping, not as one value.
func isObject(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && t != reflect.TypeFor[Expr]() && t != reflect.TypeFor[netip.Prefix]()
}

// scalar reads text by the type of its field, not by how it looks, so that
// `version: 1.10` and `id: 007` stay as they are written.
func (d *decoder) scalar(text string, v reflect.Value, at *place) {
	trimmed := strings.TrimSpace(text)
	valid, want := true, ""
	switch target := v.Addr().Interface().(type) {
	case *string:
		*target = text
	case *Expr:
		if truth, ok := booleans[strings.ToLower(trimmed)]; ok {
			trimmed = strconv.FormatBool(truth)
		}
		*target = Expr{Source: trimmed, At: Position{d.file, at.line}}
		valid, want = trimmed != "", "a CEL expression"
	case *bool:
		*target, valid = booleans[strings.ToLower(trimmed)]
		want = "true or false"
	case *int:
		n, err := strconv.Atoi(trimmed)
		*target, valid, want = n, err == nil && n >= 0, "a whole number, 0 or more"
	case *float64:
		n, err := strconv.ParseFloat(trimmed, 64)
		*target, valid, want = n, err == nil && n >= 0 && !math.IsInf(n, 0), "a number, 0 or more"
	case *time.Duration:
		span, err := time.ParseDuration(trimmed)
		*target, valid, want = span, err == nil && span >= 0, "a length of time with its unit, such as 500ms, 30s, 5m or 24h"
	case *netip.Prefix:
		*target, _ = netip.ParsePrefix(trimmed)
		if ip, err := netip.ParseAddr(trimmed); err == nil {
			*target = netip.PrefixFrom(ip, ip.BitLen())
		}
		valid, want = target.IsValid(), "an IP address or a range, such as 10.0.0.0/8"
	}
	if !valid {
		d.failAt(at, "%q is not %s", at.written, want)
	}
}

// claim reads a value as a token's JSON would give it, numbers digit for digit.
func (d *decoder) claim(node *yaml.Node, v reflect.Value, at *place) {
	var value any
	switch tag := node.ShortTag(); {
	case tag == "!!null":
		return
	case node.Kind == yaml.MappingNode:
		object := map[string]any{}
		d.value(node, reflect.ValueOf(&object).Elem(), at)
		value = object
	case node.Kind == yaml.SequenceNode:
		var list []any
		d.list(node, reflect.ValueOf(&list).Elem(), at)
		value = list
	case tag == "!!bool":
		value = booleans[strings.ToLower(node.Value)]
	case (tag == "!!int" || tag == "!!float") && json.Valid([]byte(node.Value)):
		value = json.Number(node.Value)
	default:
		value, _ = d.expand(node.Value, at)
	}
	v.Set(reflect.ValueOf(value))
}
