package main

import (
	"regexp"
	"strconv"
	"strings"
)

// A node is a line of LLVM's debug metadata: either a list, or a kind with named values.
//
//	!7 = !{!8, !9}
//	!8 = !DIDerivedType(tag: DW_TAG_member, name: "width", baseType: !3, size: 32, offset: 128)
type node struct {
	kind, body string
	module     metadata
}

// metadata holds a module's nodes by their names, such as "!8".
type metadata map[string]node

var (
	nodeLine   = regexp.MustCompile(`^(!\d+) = (?:distinct )?!(\w*)[({](.*)[)}]$`)
	namedValue = regexp.MustCompile(`(\w+): ("[^"]*"|[^,]*)`)
)

func parse(ir string) metadata {
	m := metadata{}
	for line := range strings.SplitSeq(ir, "\n") {
		if parts := nodeLine.FindStringSubmatch(line); parts != nil {
			m[parts[1]] = node{parts[2], parts[3], m}
		}
	}
	return m
}

// text, number and child return a named value. LLVM leaves out one that is empty or 0.
func (n node) text(name string) string {
	for _, pair := range namedValue.FindAllStringSubmatch(n.body, -1) {
		if pair[1] == name {
			return strings.Trim(pair[2], `"`)
		}
	}
	return ""
}

func (n node) number(name string) int {
	v, _ := strconv.Atoi(n.text(name))
	return v
}

func (n node) child(name string) node { return n.module[n.text(name)] }

func (n node) has(flag string) bool { return strings.Contains(n.text("flags"), flag) }

func (n node) items() (items []node) {
	for name := range strings.FieldsSeq(strings.ReplaceAll(n.body, ",", " ")) {
		items = append(items, n.module[name])
	}
	return items
}

// bare returns a type without its aliases and qualifiers.
func (n node) bare() node {
	switch n.text("tag") {
	case "DW_TAG_typedef", "DW_TAG_const_type", "DW_TAG_volatile_type", "DW_TAG_restrict_type":
		return n.child("baseType").bare()
	}
	return n
}
