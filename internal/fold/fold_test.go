package fold

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
	"pgregory.net/rapid"

	"github.com/dowser-search/dowser/internal/fold/foldtest"
)

func TestText(t *testing.T) {
	for in, want := range map[string]string{
		// Case and compatibility forms.
		"ACME Ltd": "acme ltd", "ＡＣＭＥ①": "acme1", "ﬁnance": "finance", "ｶﾞｽ": "ガス", "Acme™": "acmetm",
		// Accents on Latin and Greek letters, composed or not.
		"Renée Kühn": "renee kuhn", "Rene\u0301e": "renee", "Nguyễn": "nguyen", "İstanbul": "istanbul", "ΟΔΥΣΣΈΑΣ": "οδυσσεασ", "Οδυσσέας": "οδυσσεασ",
		// Letters with another spelling.
		"Weißdorn": "weissdorn", "WEIẞDORN": "weissdorn", "Søren Łukasz Đức": "soren lukasz duc", "Guðrún Işık": "gudrun isik", "Æsa Œuvre Ǿ": "aesa oeuvre o",
		"Пётр": "петр", "ПЕ\u0308ТР": "петр",
		// Marks that carry meaning.
		"Андрей": "андрей", "Андреи\u0306": "андрей", "Їжак": "їжак", "किताब": "किताब", "น้ำ": "น้ํา", "がぎ": "ガギ", "한글": "한글",
		"Ѓорѓи Ќосев": "ѓорѓи ќосев", "Магілёў": "магілеў", "Тоҷикӣ": "тоҷикӣ", "a≠b": "a≠b", "ދިވެހި": "ދިވެހި", "ப\u0bcdரியா": "ப்ரியா", "নয়ন": "নয\u09bcন",
		// Marks that writers usually leave out.
		"خَالِدٌ": "خالد", "إيمان آل مؤمن رئيس": "ايمان ال مومن رييس", "ٱلرَّحْمَٰن": "الرحمن", "علاء": "علاء", "שָׂרָ֣ה": "שרה", "ܫܠܵܡܵܐ": "ܫܠܡܐ",
		"Ива\u0301н Па\u0300влов ѝ": "иван павлов и", "ज़ोया गाँधी": "जोया गांधी", "1\ufe0f\u20e3": "1",
		// Letters of neighbouring keyboards.
		"علی کریمی": "علي كريمي", "مصطفى": "مصطفي", "فاطمة فاطمہ خانۀ": "فاطمه فاطمه خانه", "ﻻ ﷲ": "لا الله",
		"ג׳ורג׳ בע״מ בן־דוד": `ג'ורג' בע"מ בן-דוד`, "בע”מ": `בע"מ`, "װײס": "ווייס", "അര്\u200dജുന്\u200d": "അര്ജുന്", "അർജുൻ": "അര്ജുന്",
		// The two kana.
		"すずき": "スズキ", "ｽｽﾞｷ": "スズキ", "いすゞ": "イスヾ", "ゔぃ": "ヴィ",
		// Digits.
		"٤٢ ۴۲ ४२ ৪২ ๔๒ ４２ 𝟜𝟚 𞥔𞥒": "42 42 42 42 42 42 42 42", "١٢٫٥": "12.5", "四二": "四二",
		// What cannot be seen.
		"\ufeff\u2066Ka\u00adri\u2069 \u200b Berg\u200f": "kari berg", "می\u200cرود": "ميرود", "سـعـيـد": "سعيد", "葛\U000e0100城": "葛城", "\u3164\u200d": "",
		"и\u200d\u0306 か\u2060\u3099": "й ガ",
		// Punctuation and space.
		"O’Dwyer OʼDwyer O´Dwyer": "o'dwyer o'dwyer o'dwyer", "a–b—c‑d−e": "a-b-c-d-e", "コーヒー": "コーヒー",
		" \t a \u00a0\u3000\n b ": "a b", "qa_bot %\\": "qa_bot %\\", "a\xffb": "a\uFFFDb",
	} {
		if got := Text(in); got != want {
			t.Errorf("Text(%q) = %q, want %q", in, got, want)
		}
	}
}

func TestCyrillicLettersKeepTheirMarks(t *testing.T) {
	for r := range rune(0x20000) {
		if letter := string(r); unicode.Is(unicode.Cyrillic, r) && unicode.IsLower(r) && !norm.NFD.IsNormalString(letter) {
			if kept := Text(letter) == letter; kept == strings.ContainsRune("ѐѝё", r) {
				t.Errorf("%s folds to %s", letter, Text(letter))
			}
		}
	}
}

func TestKeepAccents(t *testing.T) {
	for in, want := range map[string]string{
		"KÜHN": "kühn", "Ku\u0308hn": "kühn", "WEIẞ": "weiß", "O’Dwyer  Ø": "o'dwyer ø", "Οδυσσέας": "οδυσσέασ",
		"\u200fأمـل ٣": "أمل 3", "على": "على", "すずき ｽｽﾞｷ": "すずき スズキ",
	} {
		if got := KeepAccents(in); got != want {
			t.Errorf("KeepAccents(%q) = %q, want %q", in, got, want)
		}
	}
}

func TestAppendCode(t *testing.T) {
	if got := string(AppendCode([]byte("tel "), []byte("+1 (202) 555-01ж7"))); got != "tel 120255501ж7" {
		t.Errorf("got %q", got)
	}
}

func TestFoldedTextFoldsToItself(t *testing.T) {
	check := func(t rapid.TB, s string) {
		if folded := Text(s); Text(folded) != folded || Text(KeepAccents(s)) != folded {
			t.Fatalf("%+q folds to %+q, then to %+q, and by way of KeepAccents to %+q", s, folded, Text(folded), Text(KeepAccents(s)))
		}
	}
	for _, char := range foldtest.EveryCharacter() {
		check(t, char)
	}
	rapid.Check(t, func(t *rapid.T) {
		for _, s := range rapid.SliceOfN(rapid.StringOfN(foldtest.Character, 0, 6, -1), 50, 50).Draw(t, "texts") {
			check(t, s)
		}
	})
}

func TestInvisibleCharactersChangeNothing(t *testing.T) {
	var invisible []rune
	for r := range rune(unicode.MaxRune) {
		if Invisible(r) {
			invisible = append(invisible, r)
		}
	}
	// DerivedCoreProperties.txt gives this total for Default_Ignorable_Code_Point.
	if len(invisible) != 4174 {
		t.Errorf("%d characters are invisible", len(invisible))
	}
	rapid.Check(t, func(t *rapid.T) {
		before, after := rapid.StringOfN(foldtest.Character, 0, 3, -1).Draw(t, "before"), rapid.StringOfN(foldtest.Character, 0, 3, -1).Draw(t, "after")
		with := before + string(rapid.SampledFrom(invisible).Draw(t, "invisible")) + after
		if Text(with) != Text(before+after) || KeepAccents(with) != KeepAccents(before+after) {
			t.Fatalf("%+q folds to %+q, and without it to %+q", with, Text(with), Text(before+after))
		}
	})
}

func TestReversibleTextGivesBackAnyPartOfTheOriginal(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := rapid.StringOfN(rapid.OneOf(foldtest.Character, rapid.RuneFrom([]rune("aB \n😀"))), 0, 80, -1).Draw(t, "text")
		r := Reversibly(s)
		if strings.TrimSuffix(r.Folded, " ") != Text(s) || r.Original(0, len(r.Folded)) != s {
			t.Fatalf("%+q folds to %+q and comes back as %+q", s, r.Folded, r.Original(0, len(r.Folded)))
		}
		runes := []rune(r.Folded)
		from := rapid.IntRange(0, len(runes)).Draw(t, "from")
		to := rapid.IntRange(from, len(runes)).Draw(t, "to")
		part := r.Original(len(string(runes[:from])), len(string(runes[:to])))
		if !strings.Contains(s, part) || !strings.Contains(Text(part), strings.TrimSpace(string(runes[from:to]))) {
			t.Fatalf("%+q of %+q comes back as %+q", string(runes[from:to]), s, part)
		}
		reader := r.Reader()
		for start := range r.Folded {
			end := start + len(string([]rune(r.Folded[start:])[:1]))
			if got, want := reader.Original(start, end), r.Original(start, end); got != want {
				t.Fatalf("at %d of %+q, a reader gives %+q, want %+q", start, s, got, want)
			}
		}
	})
}

func TestLearntCharactersFoldAsSpeltOut(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		for _, s := range rapid.SliceOfN(rapid.StringOfN(foldtest.Character, 0, 4, -1), 50, 50).Draw(t, "texts") {
			for _, f := range []*normalizer{&full, &accented} {
				if got, want := f.text(s), string(f.appendUncached(nil, s)); got != want {
					t.Fatalf("%+q folds to %+q, but is spelt %+q", s, got, want)
				}
			}
		}
	})
}

func TestFingerprint(t *testing.T) {
	digest := sha256.New()
	for _, char := range foldtest.EveryCharacter() {
		// The neighbours show the rules that depend on them.
		amongOthers := strings.ReplaceAll("a_b и_ \u0627_ _\u0301 _\u0308", "_", char)
		fmt.Fprintln(digest, Text(char), Text(amongOthers), strings.ContainsFunc(char, InWord), strings.ContainsFunc(char, InCode))
	}
	if got := fmt.Sprintf("%.4x", digest.Sum(nil)); got != Fingerprint {
		t.Errorf("folding has changed: set Fingerprint to %q, so that what was stored with the old one is rebuilt", got)
	}
}

func FuzzText(f *testing.F) {
	f.Add("Renée  O’Dwyer ｶﾞ \xff")
	f.Fuzz(func(t *testing.T, s string) {
		got := Text(s)
		if want := string(full.appendUncached(nil, s)); got != want || !utf8.ValidString(got) {
			t.Fatalf("%+q folds to %+q, but is spelt %+q", s, got, want)
		}
	})
}
