package tests

import (
	"regexp"
	"testing"
)

func TestEveryScenarioOfTheTickRulesPasses(t *testing.T) {
	stdout, stderr, code := btlua(t, ".", "test", "scenarios")
	if code != 0 || !regexp.MustCompile(`\n[1-9]\d+ passed, 0 failed\n$`).MatchString(stdout) {
		t.Fatalf("exit code %d\n%s%s", code, stdout, stderr)
	}
}
