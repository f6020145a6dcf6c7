package behavior3

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/btlua/btlua/luabind/internal/mod/outline"
	"github.com/btlua/btlua/luabind/internal/mod/tree"
	"github.com/btlua/btlua/luabind/internal/tool/importer/plan"
)

// titleField matches a property's name in a title, where the editor shows its value.
var titleField = regexp.MustCompile(`<[^<>]+>`)

// describe fills in all of n but its children.
func (r *reader) describe(source *value, n *plan.Node) error {
	name, description := source.get("name").text(), source.get("description").text()
	if name == "" {
		return n.Errorf(`it has no "name" that says what kind of node it is; export the file from the editor again`)
	}
	declaration := r.customs[name]
	category := strings.ToLower(cmp.Or(source.get("category").text(), declaration.get("category").text()))
	properties := r.options(propertiesOf(source), n.Place)
	rule, isStandard := standardNode(name)
	if rule.children == 0 && len(n.Children) == 1 && plan.KindNamed(name).Constructor().Shape == tree.OneChild {
		isStandard = false // a Succeeder or Failer with a child is a custom decorator
	}
	if given := source.get("title").text(); given != "" && given != name && given != rule.title {
		n.Name = r.displayName(source)
	}
	if description == name || description == n.Name {
		description = ""
	}
	switch used := r.byID[name]; {
	case used != nil && len(n.Children) > 0:
		return n.Errorf("it stands for another tree, so it cannot have children; remove them")
	case used != nil:
		n.Uses, n.Comments = used, comments(description, properties)
		if n.Name != used.Title && n.Name != "" {
			n.Comments = append([]string{n.Name}, n.Comments...)
		}
		if properties != nil {
			r.Note(n.Place, "the properties of a subtree are kept only as a comment; make its file return a function that takes them")
		}
		return nil
	case category == "tree" && r.isProject:
		return n.Errorf("it is dangling: the project has no tree with the id %s; restore that tree or remove the node", plan.Short(name))
	case category == "tree":
		r.Note(n.Place, "a subtree that is not in this file became a placeholder; import the whole project to get it")
		name = cmp.Or(n.Name, name)
	case isStandard:
		if unused, ok, err := r.applyStandard(name, rule, n, properties); ok || err != nil {
			n.Comments = comments(description, unused)
			return err
		}
	case category != "condition":
		if unused, ok := r.applyUsual(name, n, properties); ok {
			n.Comments = comments(description, unused)
			return nil
		}
	}
	n.Comments = comments(description, nil)
	n.Custom, n.Kind = name, plan.PlaceholderKind(name, len(n.Children))
	switch {
	case len(n.Children) > 0:
	case category == "condition":
		n.Kind = tree.KindCondition
	case category == "composite" || category == "decorator":
		r.Note(n.Place, "a custom %s with no child became a placeholder action", category)
	}
	if properties != nil {
		n.Options = []outline.Option{{Name: "args", Value: outline.Record(nil, properties)}}
	}
	return nil
}

// propertiesOf returns a node's settings. The editor's first version kept some as "parameters".
func propertiesOf(source *value) []*value {
	var all []*value
	seen := map[string]bool{}
	for _, holder := range []*value{source.get("properties"), source.get("parameters")} {
		for _, property := range holder.all() {
			if holder.isObject() && !seen[property.key] {
				seen[property.key] = true
				all = append(all, property)
			}
		}
	}
	return all
}

func (r *reader) options(properties []*value, place plan.Place) []outline.Option {
	var options []outline.Option
	for _, property := range properties {
		options = append(options, outline.Option{Name: property.key, Value: property.literal(func() {
			r.Note(place, "a number that Lua cannot hold exactly is kept as a string")
		})})
	}
	return options
}

// displayName returns a node's title as the editor shows it.
func (r *reader) displayName(source *value) string {
	const longestValue = 80
	name, given := source.get("name").text(), source.get("title").text()
	if used := r.byID[name]; used != nil && name != "" {
		name = used.Title
	}
	values := map[string]string{}
	for _, property := range propertiesOf(source) {
		text := property.text()
		if text == "" && property.token != "" {
			text = property.literal(func() {}).String()
		}
		if len(text) <= longestValue {
			values["<"+property.key+">"] = text
		}
	}
	shown := titleField.ReplaceAllStringFunc(given, func(field string) string {
		if text, ok := values[field]; ok {
			return text
		}
		return field
	})
	return cmp.Or(shown, name, idOf(source))
}

// comments keeps a description, and properties that have no other place.
func comments(description string, properties []outline.Option) []string {
	lines := []string{description}
	if len(properties) > 0 {
		lines = append(lines, "properties: "+outline.Record(nil, properties).String())
	}
	return slices.DeleteFunc(lines, func(line string) bool { return strings.TrimSpace(line) == "" })
}
