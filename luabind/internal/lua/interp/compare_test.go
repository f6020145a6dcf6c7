package interp

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/btlua/btlua/luabind/internal/lua/vm"
)

var (
	programs  = flag.Int("programs", 200, "how many random programs to compare with lua5.1")
	firstSeed = flag.Uint64("seed", 1, "the seed of the first one")
)

const separator = "\n--next--\n"

// reference runs each source from its standard input, and marks those that fail.
const reference = `
for source in io.read("*a"):gmatch("(.-)\n%-%-next%-%-\n") do
  if not pcall(assert(loadstring(source, "=t.lua"))) then print("failed") end
  io.write("\n--next--\n")
end`

// compareWithLua checks that each source prints what the command lua prints.
func compareWithLua(t *testing.T, lua string, sources []string, name func(i int) string) {
	t.Helper()
	if _, err := exec.LookPath(lua); err != nil {
		t.Skip(lua, "is not installed, so there is nothing to compare with")
	}
	command := exec.Command(lua, "-e", reference)
	command.Stdin = strings.NewReader(strings.Join(sources, separator) + separator)
	output, err := command.CombinedOutput()
	wanted := strings.Split(string(output), separator)
	if err != nil {
		t.Fatalf("%s stopped at %s: %v\n%s", lua, name(len(wanted)-1), err, wanted[len(wanted)-1])
	}
	for i, source := range sources {
		h := newHarness(t, vm.Limits{CallInstructions: 100_000_000, UpdateBytes: largestLimit})
		_, err := h.run(source)
		if err != nil {
			h.printed.WriteString("failed\n")
		}
		got, want := strings.Split(h.printed.String(), "\n"), strings.Split(wanted[i], "\n")
		for line := range max(len(got), len(want)) {
			if line >= len(got) || line >= len(want) || got[line] != want[line] {
				t.Errorf("%s, line %d of the output (error: %v)\n got %q\nwant %q", name(i), line+1, err,
					got[min(line, len(got)-1)], want[min(line, len(want)-1)])
				break
			}
		}
	}
}

func TestRandomProgramsPrintWhatLuaPrints(t *testing.T) {
	const batch = 200
	for first := *firstSeed; first < *firstSeed+uint64(*programs) && !t.Failed(); first += batch {
		sources := make([]string, min(batch, *programs))
		for i := range sources {
			sources[i] = generate(first + uint64(i))
		}
		if *programs == 1 {
			t.Log(sources[0])
		}
		compareWithLua(t, "lua5.1", sources, func(i int) string { return fmt.Sprint("-programs 1 -seed ", first+uint64(i)) })
	}
}

// compareCalls compares random calls. call gets a function that picks one of the words of its argument.
func compareCalls(t *testing.T, lua string, call func(pick func(words string) string) string) {
	t.Helper()
	random := rand.New(rand.NewPCG(*firstSeed, 51))
	pick := func(words string) string {
		options := strings.Fields(words)
		return strings.ReplaceAll(options[random.IntN(len(options))], "_", "")
	}
	sources := make([]string, 5**programs)
	for i := range sources {
		sources[i] = call(pick)
	}
	compareWithLua(t, lua, sources, func(i int) string { return sources[i] })
}

func TestRandomPatternsMatchAsInLua(t *testing.T) {
	compareCalls(t, "lua5.1", func(pick func(string) string) string {
		item := func() string {
			if pick("plain plain plain special") == "special" {
				return pick("() %b() %bab %f[%a] %f[%z] %f[^a] _ _")
			}
			return pick("a a b . . %a %d %W %p %s %u %x %c %( %. [ab] [^a] [a-c1] []a] [a-] [%d-] [^%l] [%]] $ ^") + pick("_ _ * + - ?")
		}
		text, subject := pick("_ _ _ ^")+item()+pick("_ _ (.) (a-)")+"("+item()+item()+")"+pick("_ _ _ $"), ""
		if pick("short long") == "short" {
			text = pick("_ _ _ (a*)%1 (.)b?%1") + item() + item()
		}
		for range 8 {
			subject += pick("a a a b b c A 1 ( ) . ] - ^ $ _ _ \\t \\200")
		}
		return fmt.Sprintf(`local s, p = "%s", "%s" print(s:find(p, %s)) print(s:match(p)) for a, b in s:gmatch(p) do print(a, b) end print(s:gsub(p, %s))`,
			subject, text, pick("1 2 -3 0 20"), pick(`"<%1>" "%0%%" "",2 {a=1,b=false} string.upper`))
	})
}

func TestRandomFormatsPrintAsInLua(t *testing.T) {
	compareCalls(t, "lua5.1", func(pick func(string) string) string {
		number := pick("0 1 -1 7 255 0.5 -2.5 1/3 1e5 123456789 1e-5 0.0001 1e14 1e15 2^53 -1e10 99.9999999 '12'")
		verb := pick("d i u o x X e E f g G s")
		if strings.Contains("eEfgGs", verb) && pick("usual usual extreme") == "extreme" {
			number = pick("1/0 -1/0 1e100 5e-324 123456789012345678")
		}
		directive := "%" + pick("_ _ - + 0 # -0 +0") + pick("_ _ 1 8 20") + pick("_ _ . .0 .3 .14") + verb
		return fmt.Sprintf("print(string.format(%s, %s), %[2]s)", strconv.Quote(directive), number)
	})
}

func TestRandomLibraryCallsGiveWhatLuaGives(t *testing.T) {
	compareCalls(t, "lua5.1", func(pick func(string) string) string {
		name := pick(`string.byte string.char string.find string.len string.lower string.rep string.reverse string.sub string.upper
			table.concat table.insert table.remove table.maxn table.getn table.sort unpack select tonumber rawequal rawget next type
			math.abs math.ceil math.floor math.frexp math.ldexp math.max math.min math.modf math.deg math.rad math.fmod`)
		args := []string{pick(`t t t "aBc" "aBc" "10" "0x1f" "1e2" "1e" "" 2 -7.25 65 nil`)}
		for pick("more more stop") == "more" {
			args = append(args, pick(`1 2 3 4 16 -1 -2 2.5 "2" "B" nil`))
		}
		if name == "next" || name == "tonumber" && args[0] == "-7.25" {
			args = []string{"#t > 0 and {7}"}
		}
		return fmt.Sprintf(`local t = {3, 1, 2} print(%s(%s)) print(unpack(t, -2, 5))`, name, strings.Join(args, ", "))
	})
}

func TestRandomBitCallsGiveWhatLuaJITGives(t *testing.T) {
	compareCalls(t, "luajit", func(pick func(string) string) string {
		name := pick("arshift band bnot bor bswap bxor lshift rol ror rshift tobit tohex")
		args := []string{pick(`0 1 -1 255 2.5 3.5 -1.5 0x12345678 0x87654321 2^31 2^32+5 -2^40-3 2^53+2 1/0 "12" nil`)}
		for pick("more more stop") == "more" {
			args = append(args, pick(`0 1 4 12 31 32 33 -1 -4 2.5 "2"`))
		}
		return fmt.Sprintf(`print(bit.%s(%s))`, name, strings.Join(args, ", "))
	})
}
