package importer

import "regexp"

// foreignFormats are known by how their files start. The first that matches counts.
var foreignFormats = []struct {
	name  string
	start *regexp.Regexp
}{
	{"the XML of BehaviorTree.CPP or Groot", regexp.MustCompile(`(?s)^<.*(?:<BehaviorTree\b|BTCPP_format|main_tree_to_execute)`)},
	{"the XML of behaviac", regexp.MustCompile(`(?is)^<.*(?:<behavior\s[^>]*agenttype|PluginBehaviac)`)},
	{"a draw.io diagram", regexp.MustCompile(`(?s)^<.*<?(?:mxfile|mxGraphModel)\b`)},
	{"a picture", regexp.MustCompile(`(?s)^.PNG|^.{6}JFIF|^(?:<\?xml[^>]*>\s*)?<svg\b`)},
	{"XML", regexp.MustCompile(`^<\?xml\b`)},
	{"a Godot resource or scene, as of LimboAI or Beehave", regexp.MustCompile(`^\[gd_(?:resource|scene)\b`)},
	{"a Unity asset", regexp.MustCompile(`^%YAML[^\n]*\n%TAG !u!`)},
	{"an Unreal Engine asset", regexp.MustCompile(`^Begin Object Class=|^..\*.[^\x00]{4}.{0,4}\x00`)},
	{"a Graphviz graph", regexp.MustCompile(`^(?:strict\s+)?(?:di)?graph\s*(?:\w+|"[^"]*")?\s*\{`)},
	{"a PlantUML diagram", regexp.MustCompile(`^@start\w+`)},
	{"a Mistreevous tree", regexp.MustCompile(`^root\s*(?:\[[^\]]*\]\s*)?\{|^\[?\s*\{\s*"type"\s*:\s*"root"`)},
	{"a zip archive", regexp.MustCompile(`^PK\x03\x04`)},
	{"Lua, which btlua run takes as it is if it returns a tree", regexp.MustCompile(`^(?:--[^\n]*\n\s*)*(?:local\s+\w+[\w\s,]*=|return\s*[{\w])`)},
}

// foreignFormat names the format of a file that could not be read, or returns "".
func foreignFormat(text []byte) string {
	start := text[:min(len(text), 4096)]
	for _, format := range foreignFormats {
		if format.start.Match(start) {
			return format.name
		}
	}
	return ""
}
