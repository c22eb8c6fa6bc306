package fold

import (
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"pgregory.net/rapid"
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
		"Андрей": "андрей", "Андреи\u0306": "андрей", "Їжак": "їжак", "किताब": "किताब", "น้ำ": "น้ํา", "がぎ": "がぎ", "أحمد": "أحمد", "한글": "한글",
		// Punctuation and space.
		"O’Dwyer OʼDwyer O´Dwyer": "o'dwyer o'dwyer o'dwyer", "a–b—c‑d−e": "a-b-c-d-e", "コーヒー": "コーヒー",
		" \t a \u00a0\u3000\n b ": "a b", "qa_bot %\\": "qa_bot %\\", "a\xffb": "a\uFFFDb",
	} {
		if got := Text(in); got != want {
			t.Errorf("Text(%q) = %q, want %q", in, got, want)
		}
	}
}

func TestKeepAccents(t *testing.T) {
	for in, want := range map[string]string{
		"KÜHN": "kühn", "Ku\u0308hn": "kühn", "WEIẞ": "weiß", "O’Dwyer  Ø": "o'dwyer ø", "Οδυσσέας": "οδυσσέασ",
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

var scripts = rapid.RuneFrom([]rune(" \t´’–ßｶﾞ\u0301\u0308\u200d"), unicode.Latin, unicode.Greek, unicode.Cyrillic,
	unicode.Devanagari, unicode.Thai, unicode.Hangul, unicode.Katakana, unicode.Cherokee, unicode.Mn, unicode.Sk, unicode.Zs)

func TestReversibleTextGivesBackAnyPartOfTheOriginal(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := rapid.StringOfN(rapid.OneOf(scripts, rapid.RuneFrom([]rune("aB \n😀"))), 0, 80, -1).Draw(t, "text")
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
	})
}

func TestLearntCharactersFoldAsSpeltOut(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		for _, s := range rapid.SliceOfN(rapid.StringOfN(scripts, 0, 4, -1), 50, 50).Draw(t, "texts") {
			for _, f := range []*normalizer{&full, &accented} {
				if got, want := f.text(s), string(f.appendUncached(nil, s)); got != want {
					t.Fatalf("%+q folds to %+q, but is spelt %+q", s, got, want)
				}
			}
		}
	})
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
