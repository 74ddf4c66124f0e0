//! Language codes: SAP's one-character keys and the two-character codes become one form.

use super::value::Text;

/// The ASCII keys of SAP's table T002.
#[rustfmt::skip]
const SAP_KEYS: [(char, &str); 41] = [
    ('0', "SR"), ('1', "ZH"), ('2', "TH"), ('3', "KO"), ('4', "RO"), ('5', "SL"), ('6', "HR"), ('7', "MS"),
    ('8', "UK"), ('9', "ET"), ('A', "AR"), ('B', "HE"), ('C', "CS"), ('D', "DE"), ('E', "EN"), ('F', "FR"),
    ('G', "EL"), ('H', "HU"), ('I', "IT"), ('J', "JA"), ('K', "DA"), ('L', "PL"), ('M', "ZF"), ('N', "NL"),
    ('O', "NO"), ('P', "PT"), ('Q', "SK"), ('R', "RU"), ('S', "ES"), ('T', "TR"), ('U', "FI"), ('V', "SV"),
    ('W', "BG"), ('X', "LT"), ('Y', "LV"), ('Z', "Z1"), ('a', "AF"), ('b', "IS"), ('c', "CA"), ('d', "SH"),
    ('i', "ID"),
];

const ISO_639_1: &str = "\
    AA AB AE AF AK AM AN AR AS AV AY AZ BA BE BG BH BI BM BN BO BR BS CA CE CH CO CR CS CU CV CY DA DE DV DZ EE EL \
    EN EO ES ET EU FA FF FI FJ FO FR FY GA GD GL GN GU GV HA HE HI HO HR HT HU HY HZ IA ID IE IG II IK IO IS IT IU \
    JA JV KA KG KI KJ KK KL KM KN KO KR KS KU KV KW KY LA LB LG LI LN LO LT LU LV MG MH MI MK ML MN MR MS MT MY NA \
    NB ND NE NG NL NN NO NR NV NY OC OJ OM OR OS PA PI PL PS PT QU RM RN RO RU RW SA SC SD SE SG SI SK SL SM SN SO \
    SQ SR SS ST SU SV SW TA TE TG TH TI TK TL TN TO TR TS TT TW TY UG UK UR UZ VE VI VO WA WO XH YI YO ZA ZH ZU";

/// SAP's codes for variants and for languages that ISO 639-1 lacks, such as `6N` for British English.
const SAP_ONLY: &str = "\
    ZF SH SB DS HS Z1 1Q 2Q 3Q 3C 1D 6N 1E 2E 3E 5E 6E 7E 8E 9E 0E 1N 2N 3N 4N 5N 7N 1F 2F 3F 4F 5F 6F 7F 8F 9F 1H \
    2H 3H 4H 1G 2G 3G 4G 1I 1M 1P 0S 1S 2S 3S 4S 5S 6S 7S 8S 9S 1X 2X 3X 4X 5X 6X 7X 8X";

/// The upper-case two-character code of a SAP key (case-sensitive) or of a code (case-blind).
/// An unknown single character stays as it is.
pub fn canonical(text: &str) -> Option<Text> {
    let mut chars = text.chars();
    match (chars.next()?, chars.next(), chars.next()) {
        (key, None, _) => {
            let listed = SAP_KEYS.iter().find(|(listed, _)| *listed == key).map(|(_, code)| *code);
            Some(listed.or_else(|| packed_code(key)).unwrap_or(text).into())
        }
        (first, Some(second), None) if first.is_ascii_alphanumeric() && second.is_ascii_alphanumeric() => {
            Some([first, second].iter().map(char::to_ascii_uppercase).collect())
        }
        _ => None,
    }
}

/// The usual ways to write a canonical code.
pub fn spellings_of(code: &str) -> Vec<String> {
    let key = SAP_KEYS.iter().find(|(_, listed)| *listed == code).map(|(key, _)| key.to_string());
    [code.to_owned(), code.to_lowercase()].into_iter().chain(key).collect()
}

/// Every other key is a Hangul syllable that packs the code's two characters as digits of base 96.
fn packed_code(key: char) -> Option<&'static str> {
    let offset = u32::from(key).checked_sub(0xAC00)?;
    known().find(|code| code.bytes().fold(0, |sum, byte| sum * 96 + u32::from(byte - b' ')) == offset)
}

/// Whether an upper-case two-character code is SAP's or ISO 639-1's.
pub fn is_known(code: &str) -> bool {
    known().any(|known| known == code)
}

pub fn known() -> impl Iterator<Item = &'static str> {
    ISO_639_1.split(' ').chain(SAP_ONLY.split(' '))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_are_case_sensitive_and_codes_are_not() {
        for (text, code) in [("D", "DE"), ("d", "SH"), ("0", "SR"), ("6", "HR"), ("de", "DE"), ("6n", "6N"), ("q", "q")]
        {
            assert_eq!(canonical(text).unwrap(), code);
        }
        for text in ["", "deu", "d-", "üb"] {
            assert_eq!(canonical(text), None);
        }
    }

    #[test]
    fn keys_beyond_ascii_are_unpacked() {
        for (key, code) in [("둮", "6N"), ("쁩", "VI"), ("뽑", "SQ"), ("룳", "BS"), ("뎧", "4G"), ("가", "가")] {
            assert_eq!(canonical(key).unwrap(), code);
        }
    }

    #[test]
    fn every_key_has_a_known_code() {
        assert!(SAP_KEYS.iter().all(|(_, code)| is_known(code)));
        assert!(known().all(|code| code.len() == 2));
        assert!(!is_known("XX"));
    }
}
