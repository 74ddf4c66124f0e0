//! What a column's name says about its values.

/// A column's name, as `names` makes it. Each list below has spaces between its entries.
#[derive(Clone, Copy)]
pub struct Name<'a>(pub &'a str);

impl Name<'_> {
    /// Whatever its underscores, and without the number of a repeated header.
    pub fn is(self, names: &str) -> bool {
        let joined = self.stem().replace('_', "");
        names.split(' ').any(|name| name == joined)
    }

    pub fn has_word(self, words: &str) -> bool {
        words.split(' ').any(|word| self.0.split('_').any(|own| own == word))
    }

    pub fn contains(self, parts: &str) -> bool {
        parts.split(' ').any(|part| self.0.contains(part))
    }

    fn ends_with(self, ends: &str) -> bool {
        ends.split(' ').any(|end| self.stem().ends_with(end))
    }

    fn stem(&self) -> &str {
        self.0.trim_end_matches(|c: char| c == '_' || c.is_ascii_digit())
    }

    pub fn is_id(self) -> bool {
        (self.ends_with("id nr no number nummer code key zip plz ean gtin sku upc asin")
            && !self.ends_with("paid valid"))
            || self.is(
                "material product order batch plant document customer vendor supplier invoice receipt store article",
            )
            || self.is("vbeln ebeln werks bukrs ekorg vkorg mandt")
            || self.is_account()
    }

    /// Not as in `bid` or `folic_acid`, or in an `invoice` that holds its amount.
    pub fn is_surely_an_id(self) -> bool {
        let last_word = Name(self.stem().rsplit('_').next().unwrap_or_default());
        last_word.is("id nr no") || self.ends_with("code nummer sku")
    }

    /// Such codes may have a point in them, and "cost" in their name.
    pub fn is_account(self) -> bool {
        self.ends_with("center centre ctr cctr kostenstelle")
            || self.is("kostl prctr hkont kstar costelement costelem kostenart account glaccount konto sachkonto")
    }

    /// The number of a line within its document.
    pub fn is_line_number(self) -> bool {
        self.is("posnr ebelp buzei zeile docln pos position line lineno linenumber lineitem orderline invoiceline")
    }

    pub fn is_label(self) -> bool {
        self.contains("name descr text title label bezeichnung maktx txt")
    }

    pub fn is_measure(self) -> bool {
        self.contains("menge qty quantity weight gewicht kurs fkimg") || self.has_word("rate units stock count percent")
    }

    pub fn is_amount(self) -> bool {
        !self.is_account()
            && (self.contains("amount price value cost total betrag preis wert netwr netpr wrbtr dmbtr umsatz revenue")
                || self.ends_with("sales") && !self.is_measure()
                || self.has_word("net gross netto brutto fee fees tax discount") && !self.is_id() && !self.is_measure())
    }
}
