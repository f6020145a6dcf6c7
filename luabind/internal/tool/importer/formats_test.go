package importer

import "testing"

func TestAKnownFormatIsNamedWhenItIsRefused(t *testing.T) {
	checkRefusals(t, map[string]string{
		"BehaviorTree.CPP":     "<?xml version=\"1.0\"?>\n<root BTCPP_format=\"4\"><BehaviorTree ID=\"a\"/></root>",
		"behaviac":             `<?xml version="1.0"?><behavior name="a" agenttype="Npc"></behavior>`,
		"draw.io":              `<mxfile host="x"></mxfile>`,
		"a picture":            "\x89PNG\r\n\x1a\n\x00",
		"this is XML":          `<?xml version="1.0"?><a/>`,
		"Godot":                "\uFEFF[gd_resource type=\"BehaviorTree\" format=3]",
		"Unity":                "%YAML 1.1\r\n%TAG !u! tag:unity3d.com,2011:",
		"Unreal":               "\xc1\x83\x2a\x9e\xf9\xff\xff\xff\x60\x03\x00\x00",
		"Graphviz":             "digraph tree {\n a -> b\n}",
		"is a Graphviz":        "graph G {\n a -- b\n}",
		"PlantUML":             "@startuml\n@enduml",
		"Mistreevous":          "root {\n action [Walk]\n}",
		"a Mistreevous":        `{"type": "root", "child": {}}`,
		"zip":                  "PK\x03\x04\x00",
		"this is Lua":          "-- a tree\nlocal bt = require \"bt\"",
		"Mermaid stateDiagram": "stateDiagram-v2\n a --> b",
		"input:4: unknown format: this is a Mermaid mindmap": "# T\n\n```mermaid\nmindmap\n```",
		"lists the kinds of node":                            `[{"name": "Log", "type": "Action"}]`,
		`did you mean "sequence"`:                            "```mermaid\ngraph LR\na --> b --> a\n```\n```mermaid\ngraph TD\na:::sequnce --> b:::action\n```",
	})
}
