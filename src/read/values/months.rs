//! The names of the months in the languages of Europe, whole or cut short.

use std::sync::LazyLock;

use foldhash::HashMap;

const SHORTEST: usize = 3;

/// Their abbreviations win over other languages': `mar` is March, not Finland's `marraskuu`.
const FIRST: [&str; 2] = [
    "january february march april may june july august september october november december",
    "januar/jänner februar/feber märz/mrz/maerz april mai juni juli august september oktober november dezember",
];

/// Twelve months a line, with a slash between the forms of one month.
const OTHERS: [&str; 22] = [
    "janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
    "enero febrero marzo abril mayo junio julio agosto septiembre/setiembre octubre noviembre diciembre",
    "gener febrer març abril maig juny juliol agost setembre octubre novembre desembre",
    "gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre",
    "janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro",
    "ianuarie februarie martie aprilie mai iunie iulie august septembrie octombrie noiembrie decembrie",
    "januari februari maart/mrt april mei juni juli augustus september oktober november december",
    "januari februari mars/marts april maj juni juli augusti september oktober november desember",
    "tammikuuta helmikuuta maaliskuuta huhtikuuta toukokuuta kesäkuuta heinäkuuta elokuuta syyskuuta lokakuuta \
     marraskuuta joulukuuta",
    "jaanuar veebruar märts aprill mai juuni juuli august september oktoober november detsember",
    "janvāris februāris marts aprīlis maijs jūnijs jūlijs augusts septembris oktobris novembris decembris",
    "sausio vasario kovo balandžio gegužės birželio liepos rugpjūčio rugsėjo spalio lapkričio gruodžio",
    "styczeń/stycznia luty/lutego marzec/marca kwiecień/kwietnia maja czerwiec/czerwca lipiec/lipca sierpień/sierpnia \
     wrzesień/września października listopada grudzień/grudnia",
    "leden/ledna únor/února březen/března duben/dubna květen/května červen/června/čvn červenec/července/čvc \
     srpen/srpna září říjen/října listopadu prosinec/prosince",
    "januára februára marec/marca apríla mája júna júla augusta septembra októbra novembra decembra",
    "januarja februarja marca aprila maja junija julija avgusta septembra oktobra novembra decembra",
    "január február március április május június július augusztus szeptember október november december",
    "ocak şubat mart nisan mayıs haziran temmuz ağustos eylül ekim kasım aralık",
    "ιανουαρίου φεβρουαρίου μαρτίου απριλίου μαΐου ιουνίου ιουλίου αυγούστου σεπτεμβρίου οκτωβρίου νοεμβρίου δεκεμβρίου",
    "января февраля марта апреля мая/май июня июля августа сентября октября ноября декабря",
    "січня лютого березня квітня травня червня липня серпня вересня жовтня листопада грудня",
    "януари февруари март април май юни юли август септември октомври ноември декември",
];

/// Shares `lip`, `srp` and `listopad` with Polish and Czech, for other months.
const CROATIAN: &str = "siječanj/siječnja veljača/veljače ožujak/ožujka travanj/travnja svibanj/svibnja lipanj/lipnja \
    srpanj/srpnja kolovoza rujan/rujna listopada studeni/studenoga prosinac/prosinca";

/// Each start of a name, with its month unless it starts the names of several.
type Starts = HashMap<String, Option<u32>>;

/// None for a name that is unknown or has two meanings. Croatian puts a point after the day, and Polish does not.
pub fn number(name: &str, point_after_day: bool) -> Option<u32> {
    static PREFERRED: LazyLock<Starts> = LazyLock::new(|| starts(FIRST.into_iter()));
    static WITHOUT_CROATIAN: LazyLock<Starts> = LazyLock::new(|| starts(OTHERS.into_iter()));
    static ALL: LazyLock<Starts> = LazyLock::new(|| starts(OTHERS.into_iter().chain([CROATIAN])));
    let name = folded(name);
    let usual = || WITHOUT_CROATIAN.get(&name).filter(|_| !point_after_day);
    *PREFERRED.get(&name).or_else(usual).or_else(|| ALL.get(&name))?
}

/// Exports often drop the accents of Latin letters. Other scripts stay, so that they do not collide with Latin names.
fn folded(name: &str) -> String {
    let name = name.to_lowercase();
    if name.chars().all(|c| c < '\u{370}') { deunicode::deunicode(&name) } else { name }
}

fn starts(languages: impl Iterator<Item = &'static str>) -> Starts {
    let mut starts = Starts::default();
    for (forms, month) in languages.flat_map(|language| language.split(' ').zip(1..)) {
        for name in forms.split('/').map(folded) {
            for length in SHORTEST..=name.chars().count() {
                let meaning = starts.entry(name.chars().take(length).collect()).or_insert(Some(month));
                *meaning = meaning.filter(|known| *known == month);
            }
        }
    }
    // Czech for June, and also the start of July's name.
    starts.entry("cerven".into()).and_modify(|meaning| *meaning = Some(6));
    starts
}
