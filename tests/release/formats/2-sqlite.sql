PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE keybridge_meta (
    name TEXT NOT NULL PRIMARY KEY,
    value TEXT NOT NULL
) WITHOUT ROWID;
INSERT INTO keybridge_meta VALUES('definition',replace('approval = true\ndomains.supplier.leading_zeros = "ignore"\ndomains.supplier.stored_as = "integer"\ndomains.document.leading_zeros = "ignore"\ndomains.document.stored_as = "bigint"\nfeeds.supplier.kind = "master"\nfeeds.supplier.source = "supplier.csv"\nfeeds.supplier.mode = "full"\nfeeds.supplier.key = ["id"]\nfeeds.supplier.country = "all"\nfeeds.supplier.label = "name"\nfeeds.supplier.columns.id = { domain = "supplier" }\nfeeds.supplier.columns.name = "text"\nfeeds.purchase.kind = "fact"\nfeeds.purchase.release = "manual"\nfeeds.purchase.source = "purchase.csv"\nfeeds.purchase.mode = "full"\nfeeds.purchase.window = "all"\nfeeds.purchase.key = ["doc"]\nfeeds.purchase.country = { rule = "plant", column = "plant", date = "day" }\nfeeds.purchase.amount = { column = "amount" }\nfeeds.purchase.columns.doc = { domain = "document" }\nfeeds.purchase.columns.supplier = { references = "supplier", missing = "hold" }\nfeeds.purchase.columns.plant = "text"\nfeeds.purchase.columns.day = "date"\nfeeds.purchase.columns.amount = "decimal"\n','\n',char(10)));
INSERT INTO keybridge_meta VALUES('format','2');
CREATE TABLE keybridge_revision (revision INTEGER NOT NULL PRIMARY KEY) WITHOUT ROWID;
INSERT INTO keybridge_revision VALUES(18);
CREATE TABLE keybridge_objects (
    schema_name TEXT NOT NULL,
    name TEXT NOT NULL,
    kind TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    PRIMARY KEY (schema_name, name)
) WITHOUT ROWID;
INSERT INTO keybridge_objects VALUES('dwh','purchase','VIEW','9a5dc4144b19054d');
INSERT INTO keybridge_objects VALUES('dwh','purchase_held','VIEW','07531c41de13bf7a');
INSERT INTO keybridge_objects VALUES('dwh','supplier','VIEW','16e639e1859ffa26');
INSERT INTO keybridge_objects VALUES('dwh','supplier_held','VIEW','f22c0ff12fbce4ac');
INSERT INTO keybridge_objects VALUES('dwh','supplier_versions','VIEW','6abd46179947e037');
INSERT INTO keybridge_objects VALUES('dwh_at','by_211cf3ab1ae7edb9','INDEX','51f0ed6a3ea2a342');
INSERT INTO keybridge_objects VALUES('dwh_at','by_3ee67e51af250e40','INDEX','104f0691d296f90c');
INSERT INTO keybridge_objects VALUES('dwh_at','by_dd441a592cc2d213','INDEX','920df2ad299b681a');
INSERT INTO keybridge_objects VALUES('dwh_at','by_fa547662f6d0cdcf','INDEX','71b4ea860b65a322');
INSERT INTO keybridge_objects VALUES('dwh_at','purchase','VIEW','fbf3b555eb73063c');
INSERT INTO keybridge_objects VALUES('dwh_at','purchase_legacy','TABLE','151846a3ea7043ac');
INSERT INTO keybridge_objects VALUES('dwh_at','purchase_loaded','TABLE','9be5a3f7d0e6aad3');
INSERT INTO keybridge_objects VALUES('dwh_at','supplier','VIEW','d5af220c78b869f5');
INSERT INTO keybridge_objects VALUES('dwh_at','supplier_as_adopted','VIEW','2100ffb02bba2716');
INSERT INTO keybridge_objects VALUES('dwh_at','supplier_legacy','VIEW','e58caf040d53ce97');
INSERT INTO keybridge_objects VALUES('dwh_at','supplier_loaded','TABLE','d0d036ac0e8bd105');
INSERT INTO keybridge_objects VALUES('dwh_at','supplier_past','TABLE','58e18c0597d3eb81');
INSERT INTO keybridge_objects VALUES('dwh_de','by_19bdb78febb443dd','INDEX','7fb2824c52de83bf');
INSERT INTO keybridge_objects VALUES('dwh_de','by_271157996032e445','INDEX','3e5a56e87a73d6c4');
INSERT INTO keybridge_objects VALUES('dwh_de','by_581da6f9aa42aa01','INDEX','ad8e77dd5d6ae4bf');
INSERT INTO keybridge_objects VALUES('dwh_de','by_5f4253cd974e0a9e','INDEX','09859beb596a8848');
INSERT INTO keybridge_objects VALUES('dwh_de','by_9b340706d056a2f6','INDEX','4f5fd578a1c4e158');
INSERT INTO keybridge_objects VALUES('dwh_de','purchase','VIEW','b907d57ae53bbed6');
INSERT INTO keybridge_objects VALUES('dwh_de','purchase_legacy','TABLE','cc5647833e7886c2');
INSERT INTO keybridge_objects VALUES('dwh_de','purchase_loaded','TABLE','93ff4965e4d09fdc');
INSERT INTO keybridge_objects VALUES('dwh_de','supplier','VIEW','d59cdfaa68cd81c6');
INSERT INTO keybridge_objects VALUES('dwh_de','supplier_legacy','TABLE','49857ee48e652e4c');
INSERT INTO keybridge_objects VALUES('dwh_de','supplier_loaded','TABLE','16adcbaef29f4e13');
INSERT INTO keybridge_objects VALUES('dwh_de','supplier_past','TABLE','85fa27ea8aeceb8f');
INSERT INTO keybridge_objects VALUES('dwh_hr','by_0965a14a621c490a','INDEX','6e8a10f9788911bb');
INSERT INTO keybridge_objects VALUES('dwh_hr','by_0d6d6fc46967f2e1','INDEX','758ade3a67e78cc8');
INSERT INTO keybridge_objects VALUES('dwh_hr','by_9011bda5fb63dec6','INDEX','4433c105aa534c77');
INSERT INTO keybridge_objects VALUES('dwh_hr','by_c1de9fee0964eb49','INDEX','3e0eb7e21eff694f');
INSERT INTO keybridge_objects VALUES('dwh_hr','by_c629c6f5d2475190','INDEX','918aa719402cee14');
INSERT INTO keybridge_objects VALUES('dwh_hr','purchase','VIEW','892b6b5fdcc8125d');
INSERT INTO keybridge_objects VALUES('dwh_hr','purchase_legacy','TABLE','5a48190c06cde7da');
INSERT INTO keybridge_objects VALUES('dwh_hr','purchase_loaded','TABLE','08ca16e48ee97a73');
INSERT INTO keybridge_objects VALUES('dwh_hr','supplier','VIEW','9717c4a5cbda3aa2');
INSERT INTO keybridge_objects VALUES('dwh_hr','supplier_legacy','TABLE','b35e8e1f9aba6228');
INSERT INTO keybridge_objects VALUES('dwh_hr','supplier_loaded','TABLE','e41db5b93bc5fcb2');
INSERT INTO keybridge_objects VALUES('dwh_hr','supplier_past','TABLE','5de2582bdba04f9a');
INSERT INTO keybridge_objects VALUES('keybridge','by_0a045706ff6c8654','INDEX','77033b680ea5ed2c');
INSERT INTO keybridge_objects VALUES('keybridge','by_4c93ecf97fa39106','INDEX','9bbf4cd20f38e111');
INSERT INTO keybridge_objects VALUES('keybridge','by_6468362c12e836f9','INDEX','1895060fd9a765e1');
INSERT INTO keybridge_objects VALUES('keybridge','by_6665fcf4571f1407','INDEX','5f4bb456d6aa7c04');
INSERT INTO keybridge_objects VALUES('keybridge','current_purchase','TABLE','c783bbb88f6af291');
INSERT INTO keybridge_objects VALUES('keybridge','current_supplier','TABLE','37b6971fcdb3833c');
INSERT INTO keybridge_objects VALUES('keybridge','holds_purchase','TABLE','4ad76f82932481d7');
INSERT INTO keybridge_objects VALUES('keybridge','holds_supplier','TABLE','5f4f07903cd723dd');
INSERT INTO keybridge_objects VALUES('keybridge','journal_purchase','TABLE','e01599d0196d3a2c');
INSERT INTO keybridge_objects VALUES('keybridge','journal_supplier','TABLE','cd4430be470cde66');
INSERT INTO keybridge_objects VALUES('ods','purchase','VIEW','2fa976df3d8094eb');
INSERT INTO keybridge_objects VALUES('ods','purchase_by_country','VIEW','1b022e06b0cd1f1d');
INSERT INTO keybridge_objects VALUES('ods','supplier','VIEW','0b88dec8c08bebce');
INSERT INTO keybridge_objects VALUES('ods','supplier_by_country','VIEW','a3496fad345af981');
INSERT INTO keybridge_objects VALUES('ref','codes','VIEW','bf6cde05fc0a13a2');
INSERT INTO keybridge_objects VALUES('ref','countries','VIEW','1c5d504ed71e2110');
INSERT INTO keybridge_objects VALUES('ref','mappings','VIEW','70afe457711f3e66');
INSERT INTO keybridge_objects VALUES('ref','ranges','VIEW','4cfeabea58ebcc86');
INSERT INTO keybridge_objects VALUES('ref','rules','VIEW','b5d604acfafc7a56');
CREATE TABLE keybridge_countries (
    country TEXT NOT NULL PRIMARY KEY,
    name TEXT NOT NULL,
    languages TEXT NOT NULL,
    letter TEXT NOT NULL
) WITHOUT ROWID;
INSERT INTO keybridge_countries VALUES('AT','Austria','','');
INSERT INTO keybridge_countries VALUES('DE','Germany','','');
INSERT INTO keybridge_countries VALUES('HR','Croatia','','');
CREATE TABLE keybridge_rules (
    attribute TEXT NOT NULL,
    value TEXT NOT NULL,
    valid_from TEXT NOT NULL,
    country TEXT NOT NULL,
    valid_to TEXT NOT NULL,
    identity TEXT NOT NULL PRIMARY KEY
) WITHOUT ROWID;
INSERT INTO keybridge_rules VALUES('plant','1000','','DE','','plant041000');
INSERT INTO keybridge_rules VALUES('plant','2000','','HR','','plant042000');
CREATE TABLE keybridge_mappings (
    domain TEXT NOT NULL,
    country TEXT NOT NULL,
    year TEXT NOT NULL,
    new_id TEXT NOT NULL,
    old_id TEXT NOT NULL,
    role TEXT NOT NULL,
    note TEXT NOT NULL,
    new_address TEXT NOT NULL,
    old_address TEXT NOT NULL,
    PRIMARY KEY (new_address, year, old_address)
) WITHOUT ROWID;
INSERT INTO keybridge_mappings VALUES('supplier','DE','','700001','1001','main','','supplierDE06700001','supplierDE041001');
CREATE TABLE keybridge_ranges (
    domain TEXT NOT NULL,
    name TEXT NOT NULL,
    "from" TEXT NOT NULL,
    "to" TEXT NOT NULL,
    countries TEXT NOT NULL,
    from_year TEXT NOT NULL,
    to_year TEXT NOT NULL,
    note TEXT NOT NULL,
    identity TEXT NOT NULL PRIMARY KEY
, "within" TEXT NOT NULL DEFAULT '', type TEXT NOT NULL DEFAULT '') WITHOUT ROWID;
INSERT INTO keybridge_ranges VALUES('supplier','new','700000','799999','','','','','suppliernew','','');
CREATE TABLE keybridge_historic_ids (
    address TEXT NOT NULL,
    year TEXT NOT NULL,
    origin TEXT NOT NULL,
    domain TEXT NOT NULL,
    country TEXT NOT NULL,
    id TEXT NOT NULL,
    label TEXT NOT NULL,
    row_count INTEGER NOT NULL,
    PRIMARY KEY (address, year, origin)
) WITHOUT ROWID;
INSERT INTO keybridge_historic_ids VALUES('documentDE011','','purchasedoc','document','DE','1','',1);
INSERT INTO keybridge_historic_ids VALUES('documentDE012','','purchasedoc','document','DE','2','',1);
INSERT INTO keybridge_historic_ids VALUES('documentDE013','','purchasedoc','document','DE','3','',1);
INSERT INTO keybridge_historic_ids VALUES('documentHR011','','purchasedoc','document','HR','1','',1);
INSERT INTO keybridge_historic_ids VALUES('supplierAT015','','supplierid','supplier','AT','5','Elm Trading',1);
INSERT INTO keybridge_historic_ids VALUES('supplierDE041001','','purchasesupplier','supplier','DE','1001','',1);
INSERT INTO keybridge_historic_ids VALUES('supplierDE041001','','supplierid','supplier','DE','1001','Aspen Foods',1);
INSERT INTO keybridge_historic_ids VALUES('supplierDE041002','','supplierid','supplier','DE','1002','Beech Tools',1);
INSERT INTO keybridge_historic_ids VALUES('supplierDE0561200','','purchasesupplier','supplier','DE','61200','',1);
INSERT INTO keybridge_historic_ids VALUES('supplierDE0565934','','purchasesupplier','supplier','DE','65934','',1);
INSERT INTO keybridge_historic_ids VALUES('supplierDE0565934','','supplierid','supplier','DE','65934','Alder Packaging',1);
INSERT INTO keybridge_historic_ids VALUES('supplierHR019','','','supplier','HR','9','Listed Only',1);
INSERT INTO keybridge_historic_ids VALUES('supplierHR041001','','purchasesupplier','supplier','HR','1001','',1);
INSERT INTO keybridge_historic_ids VALUES('supplierHR041001','','supplierid','supplier','HR','1001','Jadran Vino',1);
CREATE TABLE keybridge_stretches (
    address TEXT NOT NULL PRIMARY KEY,
    first_id TEXT NOT NULL,
    last_id TEXT NOT NULL,
    widest_gap TEXT NOT NULL
) WITHOUT ROWID;
CREATE TABLE keybridge_adoptions (
    feed TEXT NOT NULL,
    country TEXT NOT NULL,
    adopted TEXT NOT NULL,
    columns TEXT NOT NULL,
    identity TEXT NOT NULL PRIMARY KEY
) WITHOUT ROWID;
INSERT INTO keybridge_adoptions VALUES('supplier','AT','["","kreditor"]','{"id":{"name":"id","as_stored":false},"name":{"name":"name","as_stored":true}}','supplierAT');
CREATE TABLE keybridge_decisions (
    feed TEXT NOT NULL,
    source_key TEXT NOT NULL,
    country TEXT NOT NULL,
    decision TEXT NOT NULL,
    run TEXT NOT NULL,
    address TEXT NOT NULL,
    PRIMARY KEY (address, country)
) WITHOUT ROWID;
INSERT INTO keybridge_decisions VALUES('purchase','103','DE','unassigned','3','purchase103');
INSERT INTO keybridge_decisions VALUES('purchase','104','DE','discarded','3','purchase104');
CREATE TABLE keybridge_waits (
    feed TEXT NOT NULL,
    source_key TEXT NOT NULL,
    address TEXT NOT NULL PRIMARY KEY
) WITHOUT ROWID;
INSERT INTO keybridge_waits VALUES('purchase','102','purchase102');
INSERT INTO keybridge_waits VALUES('purchase','104','purchase104');
CREATE TABLE keybridge_held_totals (
    address TEXT NOT NULL,
    subject TEXT NOT NULL,
    currency TEXT NOT NULL,
    since TEXT NOT NULL,
    feed TEXT NOT NULL,
    cause TEXT NOT NULL,
    value TEXT NOT NULL,
    country TEXT NOT NULL,
    row_count INTEGER NOT NULL,
    amount TEXT NOT NULL,
    PRIMARY KEY (address, subject, currency, since)
) WITHOUT ROWID;
INSERT INTO keybridge_held_totals VALUES('purchase~','','','2026-01-05 00:00:00','purchase','','','',1,'2');
INSERT INTO keybridge_held_totals VALUES('purchasediscarded~DE','','','2026-01-05 00:00:00','purchase','discarded','','DE',1,'4');
INSERT INTO keybridge_held_totals VALUES('purchaseinvalid~much','amount','','2026-01-05 00:00:00','purchase','invalid','much','',1,'0');
INSERT INTO keybridge_held_totals VALUES('purchasemissing_master06700002DE','supplier','','2026-01-05 00:00:00','purchase','missing_master','700002','DE',1,'2');
CREATE TABLE keybridge_stand_ins (
    address TEXT NOT NULL PRIMARY KEY,
    feed TEXT NOT NULL,
    country TEXT NOT NULL,
    id TEXT NOT NULL,
    source_id TEXT NOT NULL,
    row_count INTEGER NOT NULL
) WITHOUT ROWID;
INSERT INTO keybridge_stand_ins VALUES('supplierDE-1','supplier','DE','-1','',1);
CREATE TABLE keybridge_changes (
    change INTEGER NOT NULL PRIMARY KEY,
    status TEXT NOT NULL,
    at TEXT NOT NULL,
    author TEXT NOT NULL,
    summary TEXT NOT NULL,
    reason TEXT NOT NULL,
    row_count INTEGER NOT NULL,
    outcome TEXT NOT NULL,
    decided_by TEXT NOT NULL,
    decided_at TEXT NOT NULL,
    comment TEXT NOT NULL
) WITHOUT ROWID;
INSERT INTO keybridge_changes VALUES(1,'committed','2026-02-01 14:01:11.888168','fixture','import countries','test',3,'{"undoes":null,"summary":"import countries","notes":["text, UTF-8, separator \",\", header on line 1"],"added":3,"changed":0,"removed":0,"edits":[{"table":"countries","before":null,"after":[["country","DE"],["name","Germany"]]},{"table":"countries","before":null,"after":[["country","HR"],["name","Croatia"]]},{"table":"countries","before":null,"after":[["country","AT"],["name","Austria"]]}],"findings":[],"preview":{"released":0,"moved":0,"withdrawn":0,"added":0,"flows":[]}}','','','');
INSERT INTO keybridge_changes VALUES(2,'committed','2026-02-01 14:01:11.956551','fixture','import rules','test',2,'{"undoes":null,"summary":"import rules","notes":["text, UTF-8, separator \",\", header on line 1"],"added":2,"changed":0,"removed":0,"edits":[{"table":"rules","before":null,"after":[["attribute","plant"],["value","1000"],["country","DE"]]},{"table":"rules","before":null,"after":[["attribute","plant"],["value","2000"],["country","HR"]]}],"findings":[],"preview":{"released":0,"moved":0,"withdrawn":0,"added":0,"flows":[]}}','','','');
INSERT INTO keybridge_changes VALUES(3,'committed','2026-02-01 14:01:12.007559','fixture','import supplier history','',4,'{"undoes":null,"summary":"import supplier history","notes":["text, UTF-8, separator \",\", header on line 1"],"added":4,"changed":0,"removed":0,"edits":[{"table":"legacy DE supplier","before":null,"after":[["id","1001"],["name","Aspen Foods"]]},{"table":"legacy DE supplier","before":null,"after":[["id","1002"],["name","Beech Tools"]]},{"table":"legacy DE supplier","before":null,"after":[["id","65934"],["name","Alder Packaging"]]},{"table":"legacy HR supplier","before":null,"after":[["id","1001"],["name","Jadran Vino"]]}],"findings":[],"preview":{"released":0,"moved":0,"withdrawn":0,"added":0,"flows":[]}}','','','');
INSERT INTO keybridge_changes VALUES(4,'committed','2026-02-01 14:01:12.052174','fixture','import purchase history','',4,'{"undoes":null,"summary":"import purchase history","notes":["text, UTF-8, separator \",\", header on line 1"],"added":4,"changed":0,"removed":0,"edits":[{"table":"legacy DE purchase","before":null,"after":[["doc","1"],["supplier","1001"],["plant","10"],["day","2019-05-01"],["amount","1000"]]},{"table":"legacy DE purchase","before":null,"after":[["doc","2"],["supplier","65934"],["plant","10"],["day","2019-05-02"],["amount","500"]]},{"table":"legacy DE purchase","before":null,"after":[["doc","3"],["supplier","61200"],["plant","10"],["day","2019-05-03"],["amount","7"]]},{"table":"legacy HR purchase","before":null,"after":[["doc","1"],["supplier","1001"],["plant","20"],["day","2019-05-01"],["amount","70"]]}],"findings":[],"preview":{"released":0,"moved":0,"withdrawn":0,"added":0,"flows":[]}}','','','');
INSERT INTO keybridge_changes VALUES(5,'committed','2026-02-01 14:01:12.094999','fixture','adopt kreditor as AT''s supplier history','',1,'{"undoes":null,"summary":"adopt kreditor as AT''s supplier history","notes":["id is converted as it is read, so a filter on id cannot use its index; declare the domain as it is stored"],"added":1,"changed":0,"removed":0,"edits":[{"table":"adoptions","before":null,"after":[["feed","supplier"],["country","AT"],["adopted","[\"\",\"kreditor\"]"],["columns","{\"id\":{\"name\":\"id\",\"as_stored\":false},\"name\":{\"name\":\"name\",\"as_stored\":true}}"]]}],"findings":[],"preview":{"released":0,"moved":0,"withdrawn":0,"added":0,"flows":[]}}','','','');
INSERT INTO keybridge_changes VALUES(6,'committed','2026-02-01 14:01:12.154711','fixture','import historic supplier IDs','',1,'{"undoes":null,"summary":"import historic supplier IDs","notes":["text, UTF-8, separator \",\", header on line 1"],"added":1,"changed":0,"removed":0,"edits":[{"table":"historic IDs","before":null,"after":[["domain","supplier"],["country","HR"],["id","9"],["label","Listed Only"]]}],"findings":[],"preview":{"released":0,"moved":0,"withdrawn":0,"added":0,"flows":[]}}','','','');
INSERT INTO keybridge_changes VALUES(7,'committed','2026-02-01 14:01:12.212707','fixture','import mappings','test',1,'{"undoes":null,"summary":"import mappings","notes":["text, UTF-8, separator \",\", header on line 1"],"added":1,"changed":0,"removed":0,"edits":[{"table":"mappings","before":null,"after":[["domain","supplier"],["country","DE"],["new_id","700001"],["old_id","1001"],["role","main"]]}],"findings":[],"preview":{"released":0,"moved":0,"withdrawn":0,"added":0,"flows":[]}}','','','');
INSERT INTO keybridge_changes VALUES(8,'committed','2026-02-01 14:01:12.257652','fixture','import ranges','test',1,'{"undoes":null,"summary":"import ranges","notes":["text, UTF-8, separator \",\", header on line 1"],"added":1,"changed":0,"removed":0,"edits":[{"table":"ranges","before":null,"after":[["domain","supplier"],["name","new"],["from","700000"],["to","799999"]]}],"findings":[],"preview":{"released":0,"moved":0,"withdrawn":0,"added":0,"flows":[]}}','','','');
INSERT INTO keybridge_changes VALUES(9,'committed','2026-02-01 14:01:12.490269','fixture','release as unassigned: 1 held row','test',2,'{"undoes":null,"summary":"release as unassigned: 1 held row","notes":[],"added":1,"changed":0,"removed":1,"edits":[{"table":"decisions","before":null,"after":[["feed","purchase"],["source_key","103"],["country","DE"],["decision","unassigned"],["run","3"]]},{"table":"waiting rows","before":[["feed","purchase"],["source_key","103"]],"after":null}],"findings":[],"preview":{"released":1,"moved":0,"withdrawn":0,"added":0,"flows":[{"feed":"purchase","from":"held","to":"DE","rows":1,"amounts":{"":"3"}}]}}','','','');
INSERT INTO keybridge_changes VALUES(10,'committed','2026-02-01 14:01:12.548588','fixture','discard: 1 held row','test',1,'{"undoes":null,"summary":"discard: 1 held row","notes":[],"added":1,"changed":0,"removed":0,"edits":[{"table":"decisions","before":null,"after":[["feed","purchase"],["source_key","104"],["country","DE"],["decision","discarded"],["run","3"]]}],"findings":[],"preview":{"released":0,"moved":0,"withdrawn":0,"added":0,"flows":[{"feed":"purchase","from":"held","to":"discarded","rows":1,"amounts":{"":"4"}}]}}','','','');
INSERT INTO keybridge_changes VALUES(11,'committed','2026-02-01 14:01:12.59598','fixture','apply the definition','',1,'{"undoes":null,"summary":"apply the definition","notes":["set approval = true"],"added":0,"changed":1,"removed":0,"edits":[],"findings":[],"preview":{"released":0,"moved":0,"withdrawn":0,"added":0,"flows":[]}}','','','');
INSERT INTO keybridge_changes VALUES(12,'proposed','2026-02-01 14:01:12.666901','fixture','import countries','add Serbia',1,'{"undoes":null,"summary":"import countries","notes":["pasted text, UTF-8, separator tab, no header"],"added":1,"changed":0,"removed":0,"edits":[{"table":"countries","before":null,"after":[["country","RS"],["name","Serbia"]]}],"findings":[],"preview":{"released":0,"moved":0,"withdrawn":0,"added":1,"flows":[{"feed":"supplier","from":"nowhere","to":"RS","rows":1,"amounts":{}}]}}','','','');
CREATE TABLE keybridge_change_rows (
    change INTEGER NOT NULL,
    position INTEGER NOT NULL,
    target TEXT NOT NULL,
    before TEXT NOT NULL,
    after TEXT NOT NULL,
    PRIMARY KEY (change, position)
) WITHOUT ROWID;
INSERT INTO keybridge_change_rows VALUES(1,1,'countries','','{"country":"DE","name":"Germany"}');
INSERT INTO keybridge_change_rows VALUES(1,2,'countries','','{"country":"HR","name":"Croatia"}');
INSERT INTO keybridge_change_rows VALUES(1,3,'countries','','{"country":"AT","name":"Austria"}');
INSERT INTO keybridge_change_rows VALUES(2,1,'rules','','{"attribute":"plant","value":"1000","country":"DE"}');
INSERT INTO keybridge_change_rows VALUES(2,2,'rules','','{"attribute":"plant","value":"2000","country":"HR"}');
INSERT INTO keybridge_change_rows VALUES(3,1,'legacy DE supplier','','{"id":"1001","name":"Aspen Foods"}');
INSERT INTO keybridge_change_rows VALUES(3,2,'legacy DE supplier','','{"id":"1002","name":"Beech Tools"}');
INSERT INTO keybridge_change_rows VALUES(3,3,'legacy DE supplier','','{"id":"65934","name":"Alder Packaging"}');
INSERT INTO keybridge_change_rows VALUES(3,4,'legacy HR supplier','','{"id":"1001","name":"Jadran Vino"}');
INSERT INTO keybridge_change_rows VALUES(4,1,'legacy DE purchase','','{"doc":"1","supplier":"1001","plant":"10","day":"2019-05-01","amount":"1000"}');
INSERT INTO keybridge_change_rows VALUES(4,2,'legacy DE purchase','','{"doc":"2","supplier":"65934","plant":"10","day":"2019-05-02","amount":"500"}');
INSERT INTO keybridge_change_rows VALUES(4,3,'legacy DE purchase','','{"doc":"3","supplier":"61200","plant":"10","day":"2019-05-03","amount":"7"}');
INSERT INTO keybridge_change_rows VALUES(4,4,'legacy HR purchase','','{"doc":"1","supplier":"1001","plant":"20","day":"2019-05-01","amount":"70"}');
INSERT INTO keybridge_change_rows VALUES(5,1,'adoptions','','{"feed":"supplier","country":"AT","adopted":"[\"\",\"kreditor\"]","columns":"{\"id\":{\"name\":\"id\",\"as_stored\":false},\"name\":{\"name\":\"name\",\"as_stored\":true}}"}');
INSERT INTO keybridge_change_rows VALUES(6,1,'historic IDs','','{"domain":"supplier","country":"HR","id":"9","label":"Listed Only"}');
INSERT INTO keybridge_change_rows VALUES(7,1,'mappings','','{"domain":"supplier","country":"DE","new_id":"700001","old_id":"1001","role":"main"}');
INSERT INTO keybridge_change_rows VALUES(8,1,'ranges','','{"domain":"supplier","name":"new","from":"700000","to":"799999"}');
INSERT INTO keybridge_change_rows VALUES(9,1,'decisions','','{"feed":"purchase","source_key":"103","country":"DE","decision":"unassigned","run":"3"}');
INSERT INTO keybridge_change_rows VALUES(9,2,'waiting rows','{"feed":"purchase","source_key":"103"}','');
INSERT INTO keybridge_change_rows VALUES(10,1,'decisions','','{"feed":"purchase","source_key":"104","country":"DE","decision":"discarded","run":"3"}');
INSERT INTO keybridge_change_rows VALUES(11,1,'definition','{"definition":"domains.supplier.leading_zeros = \"ignore\"\ndomains.supplier.stored_as = \"integer\"\ndomains.document.leading_zeros = \"ignore\"\ndomains.document.stored_as = \"bigint\"\nfeeds.supplier.kind = \"master\"\nfeeds.supplier.source = \"supplier.csv\"\nfeeds.supplier.mode = \"full\"\nfeeds.supplier.key = [\"id\"]\nfeeds.supplier.country = \"all\"\nfeeds.supplier.label = \"name\"\nfeeds.supplier.columns.id = { domain = \"supplier\" }\nfeeds.supplier.columns.name = \"text\"\nfeeds.purchase.kind = \"fact\"\nfeeds.purchase.release = \"manual\"\nfeeds.purchase.source = \"purchase.csv\"\nfeeds.purchase.mode = \"full\"\nfeeds.purchase.window = \"all\"\nfeeds.purchase.key = [\"doc\"]\nfeeds.purchase.country = { rule = \"plant\", column = \"plant\", date = \"day\" }\nfeeds.purchase.amount = { column = \"amount\" }\nfeeds.purchase.columns.doc = { domain = \"document\" }\nfeeds.purchase.columns.supplier = { references = \"supplier\", missing = \"hold\" }\nfeeds.purchase.columns.plant = \"text\"\nfeeds.purchase.columns.day = \"date\"\nfeeds.purchase.columns.amount = \"decimal\"\n"}','{"definition":"approval = true\ndomains.supplier.leading_zeros = \"ignore\"\ndomains.supplier.stored_as = \"integer\"\ndomains.document.leading_zeros = \"ignore\"\ndomains.document.stored_as = \"bigint\"\nfeeds.supplier.kind = \"master\"\nfeeds.supplier.source = \"supplier.csv\"\nfeeds.supplier.mode = \"full\"\nfeeds.supplier.key = [\"id\"]\nfeeds.supplier.country = \"all\"\nfeeds.supplier.label = \"name\"\nfeeds.supplier.columns.id = { domain = \"supplier\" }\nfeeds.supplier.columns.name = \"text\"\nfeeds.purchase.kind = \"fact\"\nfeeds.purchase.release = \"manual\"\nfeeds.purchase.source = \"purchase.csv\"\nfeeds.purchase.mode = \"full\"\nfeeds.purchase.window = \"all\"\nfeeds.purchase.key = [\"doc\"]\nfeeds.purchase.country = { rule = \"plant\", column = \"plant\", date = \"day\" }\nfeeds.purchase.amount = { column = \"amount\" }\nfeeds.purchase.columns.doc = { domain = \"document\" }\nfeeds.purchase.columns.supplier = { references = \"supplier\", missing = \"hold\" }\nfeeds.purchase.columns.plant = \"text\"\nfeeds.purchase.columns.day = \"date\"\nfeeds.purchase.columns.amount = \"decimal\"\n"}');
INSERT INTO keybridge_change_rows VALUES(12,1,'countries','','{"country":"RS","name":"Serbia"}');
CREATE TABLE keybridge_runs (
    run INTEGER NOT NULL PRIMARY KEY,
    feed TEXT NOT NULL,
    status TEXT NOT NULL,
    as_of TEXT NOT NULL,
    read INTEGER NOT NULL,
    inserted INTEGER NOT NULL,
    updated INTEGER NOT NULL,
    restored INTEGER NOT NULL,
    unchanged INTEGER NOT NULL,
    superseded INTEGER NOT NULL,
    filtered INTEGER NOT NULL,
    rejected INTEGER NOT NULL,
    deleted INTEGER NOT NULL,
    held INTEGER NOT NULL,
    seconds TEXT NOT NULL,
    author TEXT NOT NULL,
    source TEXT NOT NULL,
    reading TEXT NOT NULL,
    guard TEXT NOT NULL,
    message TEXT NOT NULL,
    request TEXT NOT NULL
) WITHOUT ROWID;
INSERT INTO keybridge_runs VALUES(1,'supplier','loaded','2026-01-01 00:00:00',1,1,0,0,0,0,0,0,0,0,'0.0','fixture','extract.csv','text, UTF-8, separator ",", header on line 1','','','{"files":["./extract.csv"],"as_of":"2026-01-01 00:00:00","window":null,"allow_deletes":false,"allow_rejects":false,"allow_incomplete":false,"again":false,"layout":null}');
INSERT INTO keybridge_runs VALUES(2,'supplier','loaded','2026-01-02 00:00:00',1,0,1,0,0,0,0,0,0,0,'0.0','fixture','extract.csv','text, UTF-8, separator ",", header on line 1','','','{"files":["./extract.csv"],"as_of":"2026-01-02 00:00:00","window":null,"allow_deletes":false,"allow_rejects":false,"allow_incomplete":false,"again":false,"layout":null}');
INSERT INTO keybridge_runs VALUES(3,'purchase','loaded','2026-01-05 00:00:00',5,4,0,0,0,0,0,1,0,3,'0.0','fixture','extract.csv','text, UTF-8, separator ",", header on line 1, decimal mark "."','','','{"files":["./extract.csv"],"as_of":"2026-01-05 00:00:00","window":null,"allow_deletes":false,"allow_rejects":false,"allow_incomplete":false,"again":false,"layout":null}');
CREATE TABLE keybridge_rejects (
    run INTEGER NOT NULL,
    position INTEGER NOT NULL,
    feed TEXT NOT NULL,
    source_key TEXT NOT NULL,
    cause TEXT NOT NULL,
    file TEXT NOT NULL,
    line INTEGER NOT NULL,
    column_name TEXT NOT NULL,
    raw TEXT NOT NULL,
    message TEXT NOT NULL,
    since TEXT NOT NULL,
    address TEXT NOT NULL, line_hash TEXT NOT NULL DEFAULT '', discarded INTEGER NOT NULL DEFAULT 0, closed_by INTEGER NOT NULL DEFAULT 0, cells TEXT NOT NULL DEFAULT '',
    PRIMARY KEY (run, position)
) WITHOUT ROWID;
INSERT INTO keybridge_rejects VALUES(3,1,'purchase','105','invalid','extract.csv',6,'amount','much','"much" is not a number','2026-01-05 00:00:00','purchase105','',0,0,'{"part":0,"file_slice":"","cells":{"amount":"much","day":"2026-01-05","doc":"105","plant":"1000","supplier":"700005"},"unreadable":["amount"]}');
CREATE TABLE keybridge_run_files (
    run INTEGER NOT NULL,
    position INTEGER NOT NULL,
    feed TEXT NOT NULL,
    name TEXT NOT NULL,
    name_shape TEXT NOT NULL,
    content_hash TEXT NOT NULL,
    modified TEXT NOT NULL,
    is_delivery INTEGER NOT NULL,
    rows_hash TEXT NOT NULL,
    row_count INTEGER NOT NULL,
    ends_its_last_line TEXT NOT NULL,
    headers TEXT NOT NULL,
    undone INTEGER NOT NULL,
    layout TEXT NOT NULL,
    PRIMARY KEY (run, position)
) WITHOUT ROWID;
INSERT INTO keybridge_run_files VALUES(1,1,'supplier','extract.csv','extract.csv','424a3a209d0e0f03d386ad64750ec05e','2026-02-01 14:01:12.263218',1,'930b2f1bfc2ed5073627f369565c53f4',1,'1','["id","name"]',0,'');
INSERT INTO keybridge_run_files VALUES(2,1,'supplier','extract.csv','extract.csv','aead602ba9fc7a4c5f1759da28100108','2026-02-01 14:01:12.322729',1,'44f9867ce0891b693ae4ffea3f252e09',1,'1','["id","name"]',0,'');
INSERT INTO keybridge_run_files VALUES(3,1,'purchase','extract.csv','extract.csv','a3b5b2eb0eb2e36ac35555c592505fdf','2026-02-01 14:01:12.378729',1,'62279983b09b1249a7af86311efe8a42',5,'1','["doc","supplier","plant","day","amount"]',0,'');
CREATE TABLE keybridge_routing_values (
    address TEXT NOT NULL,
    spelling TEXT NOT NULL,
    PRIMARY KEY (address, spelling)
) WITHOUT ROWID;
INSERT INTO keybridge_routing_values VALUES('purchase1000','1000');
CREATE TABLE keybridge_codes (
    domain TEXT NOT NULL,
    partner TEXT NOT NULL,
    code TEXT NOT NULL,
    id TEXT NOT NULL,
    note TEXT NOT NULL,
    identity TEXT NOT NULL,
    id_address TEXT NOT NULL,
    PRIMARY KEY (identity)
) WITHOUT ROWID;
CREATE TABLE keybridge_reject_lines (
    run INTEGER NOT NULL,
    position INTEGER NOT NULL,
    whole_line TEXT NOT NULL,
    PRIMARY KEY (run, position)
) WITHOUT ROWID;
CREATE TABLE keybridge_run_coverage (
    run INTEGER NOT NULL PRIMARY KEY,
    coverage TEXT NOT NULL
) WITHOUT ROWID;
INSERT INTO keybridge_run_coverage VALUES(1,'{"extent":"all","idle":{}}');
INSERT INTO keybridge_run_coverage VALUES(2,'{"extent":"all","idle":{}}');
INSERT INTO keybridge_run_coverage VALUES(3,'{"extent":"all","idle":{}}');
CREATE TABLE keybridge_slices (
    address TEXT NOT NULL,
    run INTEGER NOT NULL,
    file TEXT NOT NULL,
    modified TEXT NOT NULL,
    PRIMARY KEY (address, run)
) WITHOUT ROWID;
CREATE TABLE keybridge_purges (
    feed TEXT NOT NULL PRIMARY KEY,
    up_to_run INTEGER NOT NULL
) WITHOUT ROWID;
CREATE TABLE keybridge_erasures (
    feed TEXT NOT NULL,
    country TEXT NOT NULL,
    record TEXT NOT NULL,
    columns TEXT NOT NULL,
    PRIMARY KEY (feed, country, record)
) WITHOUT ROWID;
CREATE TABLE keybridge_refusals (
    domain TEXT NOT NULL,
    country TEXT NOT NULL,
    year TEXT NOT NULL,
    old_id TEXT NOT NULL,
    new_id TEXT NOT NULL,
    PRIMARY KEY (domain, country, year, old_id, new_id)
) WITHOUT ROWID;
CREATE TABLE keybridge_mends (
    feed TEXT NOT NULL,
    source_key TEXT NOT NULL,
    column_name TEXT NOT NULL,
    sent TEXT NOT NULL,
    mended TEXT NOT NULL,
    run INTEGER NOT NULL,
    is_withheld INTEGER NOT NULL,
    address TEXT NOT NULL,
    PRIMARY KEY (address, column_name, run)
) WITHOUT ROWID;
CREATE TABLE keybridge_emptied_cells (
    address TEXT NOT NULL,
    column_name TEXT NOT NULL,
    run INTEGER NOT NULL,
    PRIMARY KEY (address, column_name, run)
) WITHOUT ROWID;
CREATE TABLE keybridge_held_notes (
    address TEXT NOT NULL PRIMARY KEY,
    value TEXT NOT NULL,
    note TEXT NOT NULL,
    owner TEXT NOT NULL,
    author TEXT NOT NULL,
    at TEXT NOT NULL
) WITHOUT ROWID;
CREATE TABLE keybridge_commits (
    revision INTEGER NOT NULL PRIMARY KEY,
    token TEXT NOT NULL,
    at TEXT NOT NULL,
    touched TEXT NOT NULL
);
INSERT INTO keybridge_commits VALUES(1,'3a48e5be9727f8cc','2026-02-01 14:01:11.888168','{"everything":true,"feeds":{}}');
INSERT INTO keybridge_commits VALUES(2,'b2bd00710ea89682','2026-02-01 14:01:11.956551','');
INSERT INTO keybridge_commits VALUES(3,'dc6018bc0411c297','2026-02-01 14:01:12.007559','{"everything":false,"feeds":{"supplier":{"whole":false,"keys":"","legacy":["DE","HR"]}}}');
INSERT INTO keybridge_commits VALUES(4,'c75c96d6aceabc29','2026-02-01 14:01:12.052174','{"everything":false,"feeds":{"purchase":{"whole":false,"keys":"","legacy":["DE","HR"]}}}');
INSERT INTO keybridge_commits VALUES(5,'71dee31d1853ddc4','2026-02-01 14:01:12.094999','{"everything":true,"feeds":{}}');
INSERT INTO keybridge_commits VALUES(6,'de24adbed1978b89','2026-02-01 14:01:12.154711','');
INSERT INTO keybridge_commits VALUES(7,'3c6afb9abe49d6ca','2026-02-01 14:01:12.212707','{"everything":false,"feeds":{"purchase":{"whole":false,"keys":"","legacy":["DE"]},"supplier":{"whole":false,"keys":"","legacy":["DE"]}}}');
INSERT INTO keybridge_commits VALUES(8,'b2d07d2921648a37','2026-02-01 14:01:12.257652','');
INSERT INTO keybridge_commits VALUES(9,'b1311ba3fbffc8a4','2026-02-01 14:01:12.30871','');
INSERT INTO keybridge_commits VALUES(10,'1b23399aa2940ebd','2026-02-01 14:01:12.310975','{"everything":false,"feeds":{"supplier":{"whole":true,"keys":"","legacy":[]}}}');
INSERT INTO keybridge_commits VALUES(11,'e0879f715eebd0d7','2026-02-01 14:01:12.364941','');
INSERT INTO keybridge_commits VALUES(12,'188a1214b3127e47','2026-02-01 14:01:12.369137','{"everything":false,"feeds":{"supplier":{"whole":false,"keys":"6:700001","legacy":[]}}}');
INSERT INTO keybridge_commits VALUES(13,'9f6b2f7cf69ef869','2026-02-01 14:01:12.45089','');
INSERT INTO keybridge_commits VALUES(14,'31429d3558a48413','2026-02-01 14:01:12.452956','{"everything":false,"feeds":{"purchase":{"whole":true,"keys":"","legacy":[]}}}');
INSERT INTO keybridge_commits VALUES(15,'b3f419162cf5fb55','2026-02-01 14:01:12.490269','{"everything":false,"feeds":{"purchase":{"whole":false,"keys":"3:103","legacy":[]}}}');
INSERT INTO keybridge_commits VALUES(16,'43d2fc1d3da61f7b','2026-02-01 14:01:12.548588','{"everything":false,"feeds":{"purchase":{"whole":false,"keys":"3:104","legacy":[]}}}');
INSERT INTO keybridge_commits VALUES(17,'7cedac7eba860946','2026-02-01 14:01:12.59598','{"everything":true,"feeds":{}}');
INSERT INTO keybridge_commits VALUES(18,'00a613aea23ef08a','2026-02-01 14:01:12.666901','');
CREATE TABLE keybridge_known_lines (
    feed TEXT NOT NULL,
    kind TEXT NOT NULL,
    position INTEGER NOT NULL,
    bytes BLOB NOT NULL,
    PRIMARY KEY (feed, kind, position)
);
CREATE TABLE IF NOT EXISTS "keybridge_journal_supplier" ("_source_key" TEXT NOT NULL, "id" TEXT, "name" TEXT, "_dmr" TEXT, "_deleted_fg" INTEGER, "_dcr" TEXT, "_delete_stamp" TEXT, "_run" INTEGER, "_follows" INTEGER, "_file" INTEGER, "_line" INTEGER, "_slice" TEXT, PRIMARY KEY ("_run", "_source_key")) WITHOUT ROWID;
INSERT INTO keybridge_journal_supplier VALUES('700001','700001','Aspen AG','2026-01-01 00:00:00',0,'2026-01-01 00:00:00',NULL,1,NULL,1,2,NULL);
INSERT INTO keybridge_journal_supplier VALUES('700001','700001','Aspen SE','2026-01-02 00:00:00',0,'2026-01-01 00:00:00',NULL,2,1,1,2,NULL);
CREATE TABLE IF NOT EXISTS "keybridge_current_supplier" ("_source_key" TEXT NOT NULL, "_run" INTEGER, "_deleted_fg" INTEGER, "_update_hash" TEXT, "_slice" TEXT, "_purged_dmr" TEXT, "_purged_dcr" TEXT, "_purged_file" INTEGER, "_purged_line" INTEGER, "_purged_amount" TEXT, PRIMARY KEY ("_source_key")) WITHOUT ROWID;
INSERT INTO keybridge_current_supplier VALUES('700001',2,0,'44f9867ce0891b693ae4ffea3f252e09',NULL,NULL,NULL,NULL,NULL,NULL);
CREATE TABLE IF NOT EXISTS "keybridge_holds_supplier" ("_source_key" TEXT NOT NULL, "country" TEXT NOT NULL, "position" INTEGER, "cause" TEXT NOT NULL, "value" TEXT NOT NULL, "subject" TEXT NOT NULL, "detail" TEXT NOT NULL, "causes" TEXT NOT NULL, "amount" TEXT NOT NULL, "currency" TEXT NOT NULL, "since" TEXT NOT NULL, PRIMARY KEY ("_source_key", "country", "position")) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS "keybridge_journal_purchase" ("_source_key" TEXT NOT NULL, "doc" TEXT, "supplier" TEXT, "plant" TEXT, "day" TEXT, "amount" TEXT, "_dmr" TEXT, "_deleted_fg" INTEGER, "_dcr" TEXT, "_delete_stamp" TEXT, "_run" INTEGER, "_follows" INTEGER, "_file" INTEGER, "_line" INTEGER, "_slice" TEXT, PRIMARY KEY ("_run", "_source_key")) WITHOUT ROWID;
INSERT INTO keybridge_journal_purchase VALUES('101','101','700001','1000','2026-01-05','40.25','2026-01-05 00:00:00',0,'2026-01-05 00:00:00',NULL,3,NULL,1,2,NULL);
INSERT INTO keybridge_journal_purchase VALUES('102','102','700002','1000','2026-01-05','2','2026-01-05 00:00:00',0,'2026-01-05 00:00:00',NULL,3,NULL,1,3,NULL);
INSERT INTO keybridge_journal_purchase VALUES('103','103','700003','1000','2026-01-05','3','2026-01-05 00:00:00',0,'2026-01-05 00:00:00',NULL,3,NULL,1,4,NULL);
INSERT INTO keybridge_journal_purchase VALUES('104','104','700004','1000','2026-01-05','4','2026-01-05 00:00:00',0,'2026-01-05 00:00:00',NULL,3,NULL,1,5,NULL);
CREATE TABLE IF NOT EXISTS "keybridge_current_purchase" ("_source_key" TEXT NOT NULL, "_run" INTEGER, "_deleted_fg" INTEGER, "_update_hash" TEXT, "_slice" TEXT, "_purged_dmr" TEXT, "_purged_dcr" TEXT, "_purged_file" INTEGER, "_purged_line" INTEGER, "_purged_amount" TEXT, PRIMARY KEY ("_source_key")) WITHOUT ROWID;
INSERT INTO keybridge_current_purchase VALUES('101',3,0,'860f9f2049fa0863194e491ecf1cc0aa',NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO keybridge_current_purchase VALUES('102',3,0,'27d448661f8d8510c8afff6adce60866',NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO keybridge_current_purchase VALUES('103',3,0,'76646b97731f35acfbc913cc6e8d69ac',NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO keybridge_current_purchase VALUES('104',3,0,'ab9c09c1acc35704a5d19c4f2c5b3dc9',NULL,NULL,NULL,NULL,NULL,NULL);
CREATE TABLE IF NOT EXISTS "keybridge_holds_purchase" ("_source_key" TEXT NOT NULL, "country" TEXT NOT NULL, "position" INTEGER, "cause" TEXT NOT NULL, "value" TEXT NOT NULL, "subject" TEXT NOT NULL, "detail" TEXT NOT NULL, "causes" TEXT NOT NULL, "amount" TEXT NOT NULL, "currency" TEXT NOT NULL, "since" TEXT NOT NULL, PRIMARY KEY ("_source_key", "country", "position")) WITHOUT ROWID;
INSERT INTO keybridge_holds_purchase VALUES('102','DE',0,'missing_master','700002','supplier','','missing_master','2','','2026-01-05 00:00:00');
INSERT INTO keybridge_holds_purchase VALUES('103','DE',0,'unassigned','700003','supplier','-1','','','','');
INSERT INTO keybridge_holds_purchase VALUES('104','DE',0,'discarded','','','','discarded','4','','2026-01-05 00:00:00');
CREATE TABLE IF NOT EXISTS "dwh_at_supplier_loaded" ("_source_key" TEXT NOT NULL, "id" INTEGER, "name" TEXT, "id_source" TEXT, "_deleted_fg" INTEGER, "_valid_from" TEXT, "_replaced_on" TEXT, "_run" INTEGER, PRIMARY KEY ("_source_key")) WITHOUT ROWID;
INSERT INTO dwh_at_supplier_loaded VALUES('700001',700001,'Aspen SE','700001',0,'2026-01-02 00:00:00',NULL,2);
CREATE TABLE IF NOT EXISTS "dwh_at_supplier_past" ("_source_key" TEXT NOT NULL, "id" INTEGER, "name" TEXT, "id_source" TEXT, "_deleted_fg" INTEGER, "_valid_from" TEXT, "_valid_to" TEXT, PRIMARY KEY ("_valid_to", "_source_key"));
INSERT INTO dwh_at_supplier_past VALUES('700001',700001,'Aspen AG','700001',0,'1900-01-01 00:00:00','2026-01-02 00:00:00');
CREATE TABLE IF NOT EXISTS "dwh_de_supplier_loaded" ("_source_key" TEXT NOT NULL, "id" INTEGER, "name" TEXT, "id_source" TEXT, "_deleted_fg" INTEGER, "_valid_from" TEXT, "_replaced_on" TEXT, "_run" INTEGER, PRIMARY KEY ("_source_key")) WITHOUT ROWID;
INSERT INTO dwh_de_supplier_loaded VALUES('700001',1001,'Aspen SE','700001',0,'2026-01-02 00:00:00','2026-01-01 00:00:00',2);
CREATE TABLE IF NOT EXISTS "dwh_de_supplier_past" ("_source_key" TEXT NOT NULL, "id" INTEGER, "name" TEXT, "id_source" TEXT, "_deleted_fg" INTEGER, "_valid_from" TEXT, "_valid_to" TEXT, PRIMARY KEY ("_valid_to", "_source_key"));
INSERT INTO dwh_de_supplier_past VALUES('700001',1001,'Aspen AG','700001',0,'2026-01-01 00:00:00','2026-01-02 00:00:00');
CREATE TABLE IF NOT EXISTS "dwh_de_supplier_legacy" ("_source_key" TEXT NOT NULL, "id" INTEGER, "name" TEXT, PRIMARY KEY ("_source_key")) WITHOUT ROWID;
INSERT INTO dwh_de_supplier_legacy VALUES('1001',1001,'Aspen Foods');
INSERT INTO dwh_de_supplier_legacy VALUES('1002',1002,'Beech Tools');
INSERT INTO dwh_de_supplier_legacy VALUES('65934',65934,'Alder Packaging');
CREATE TABLE IF NOT EXISTS "dwh_hr_supplier_loaded" ("_source_key" TEXT NOT NULL, "id" INTEGER, "name" TEXT, "id_source" TEXT, "_deleted_fg" INTEGER, "_valid_from" TEXT, "_replaced_on" TEXT, "_run" INTEGER, PRIMARY KEY ("_source_key")) WITHOUT ROWID;
INSERT INTO dwh_hr_supplier_loaded VALUES('700001',700001,'Aspen SE','700001',0,'2026-01-02 00:00:00',NULL,2);
CREATE TABLE IF NOT EXISTS "dwh_hr_supplier_past" ("_source_key" TEXT NOT NULL, "id" INTEGER, "name" TEXT, "id_source" TEXT, "_deleted_fg" INTEGER, "_valid_from" TEXT, "_valid_to" TEXT, PRIMARY KEY ("_valid_to", "_source_key"));
INSERT INTO dwh_hr_supplier_past VALUES('700001',700001,'Aspen AG','700001',0,'1900-01-01 00:00:00','2026-01-02 00:00:00');
CREATE TABLE IF NOT EXISTS "dwh_hr_supplier_legacy" ("_source_key" TEXT NOT NULL, "id" INTEGER, "name" TEXT, PRIMARY KEY ("_source_key")) WITHOUT ROWID;
INSERT INTO dwh_hr_supplier_legacy VALUES('1001',1001,'Jadran Vino');
CREATE TABLE IF NOT EXISTS "dwh_at_purchase_loaded" ("_source_key" TEXT NOT NULL, "doc" INTEGER, "supplier" INTEGER, "plant" TEXT, "day" TEXT, "amount" TEXT, "doc_source" TEXT, "supplier_source" TEXT, "_deleted_fg" INTEGER, "_valid_from" TEXT, "_replaced_on" TEXT, "_run" INTEGER, PRIMARY KEY ("_source_key")) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS "dwh_at_purchase_legacy" ("_source_key" TEXT NOT NULL, "doc" INTEGER, "supplier" INTEGER, "plant" TEXT, "day" TEXT, "amount" TEXT, PRIMARY KEY ("_source_key")) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS "dwh_de_purchase_loaded" ("_source_key" TEXT NOT NULL, "doc" INTEGER, "supplier" INTEGER, "plant" TEXT, "day" TEXT, "amount" TEXT, "doc_source" TEXT, "supplier_source" TEXT, "_deleted_fg" INTEGER, "_valid_from" TEXT, "_replaced_on" TEXT, "_run" INTEGER, PRIMARY KEY ("_source_key")) WITHOUT ROWID;
INSERT INTO dwh_de_purchase_loaded VALUES('101',101,1001,'1000','2026-01-05','40.25','101','700001',0,NULL,NULL,3);
INSERT INTO dwh_de_purchase_loaded VALUES('103',103,-1,'1000','2026-01-05','3','103','700003',0,NULL,NULL,3);
CREATE TABLE IF NOT EXISTS "dwh_de_purchase_legacy" ("_source_key" TEXT NOT NULL, "doc" INTEGER, "supplier" INTEGER, "plant" TEXT, "day" TEXT, "amount" TEXT, PRIMARY KEY ("_source_key")) WITHOUT ROWID;
INSERT INTO dwh_de_purchase_legacy VALUES('1',1,1001,'10','2019-05-01','1000');
INSERT INTO dwh_de_purchase_legacy VALUES('2',2,65934,'10','2019-05-02','500');
INSERT INTO dwh_de_purchase_legacy VALUES('3',3,61200,'10','2019-05-03','7');
CREATE TABLE IF NOT EXISTS "dwh_hr_purchase_loaded" ("_source_key" TEXT NOT NULL, "doc" INTEGER, "supplier" INTEGER, "plant" TEXT, "day" TEXT, "amount" TEXT, "doc_source" TEXT, "supplier_source" TEXT, "_deleted_fg" INTEGER, "_valid_from" TEXT, "_replaced_on" TEXT, "_run" INTEGER, PRIMARY KEY ("_source_key")) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS "dwh_hr_purchase_legacy" ("_source_key" TEXT NOT NULL, "doc" INTEGER, "supplier" INTEGER, "plant" TEXT, "day" TEXT, "amount" TEXT, PRIMARY KEY ("_source_key")) WITHOUT ROWID;
INSERT INTO dwh_hr_purchase_legacy VALUES('1',1,1001,'20','2019-05-01','70');
CREATE TABLE kreditor(id,name TEXT);
INSERT INTO kreditor VALUES(5,'Elm Trading');
CREATE UNIQUE INDEX keybridge_mappings_by_target ON keybridge_mappings (old_address, year);
CREATE UNIQUE INDEX keybridge_mappings_by_old_id ON keybridge_mappings (old_id, domain, country, year);
CREATE INDEX keybridge_stand_ins_by_feed ON keybridge_stand_ins (feed, country);
CREATE INDEX keybridge_runs_by_feed ON keybridge_runs (feed, run);
CREATE INDEX keybridge_rejects_by_key ON keybridge_rejects (address);
CREATE INDEX keybridge_run_files_by_feed ON keybridge_run_files (feed, run);
CREATE INDEX keybridge_run_files_delivered ON keybridge_run_files (feed, run) WHERE is_delivery = 1;
CREATE INDEX keybridge_run_files_by_name ON keybridge_run_files (name, feed, run);
CREATE INDEX keybridge_run_files_by_shape ON keybridge_run_files (name_shape, feed, run);
CREATE INDEX keybridge_run_files_by_content ON keybridge_run_files (content_hash);
CREATE INDEX keybridge_run_files_by_rows ON keybridge_run_files (rows_hash);
CREATE INDEX keybridge_run_files_by_layout ON keybridge_run_files (feed, layout, run);
CREATE INDEX keybridge_codes_by_id ON keybridge_codes (id_address);
CREATE INDEX keybridge_rejects_discarded ON keybridge_rejects (feed) WHERE discarded = 1;
CREATE INDEX keybridge_slices_by_run ON keybridge_slices (run);
CREATE VIEW "ref_countries" AS SELECT CAST(NULLIF("country", '') AS TEXT) AS "country", CAST(NULLIF("name", '') AS TEXT) AS "name", CAST(NULLIF("languages", '') AS TEXT) AS "languages", CAST(NULLIF("letter", '') AS TEXT) AS "letter" FROM "keybridge_countries";
CREATE VIEW "ref_rules" AS SELECT CAST(NULLIF("attribute", '') AS TEXT) AS "attribute", CAST(NULLIF("value", '') AS TEXT) AS "value", CAST(NULLIF("valid_from", '') AS TEXT) AS "valid_from", CAST(NULLIF("country", '') AS TEXT) AS "country", CAST(NULLIF("valid_to", '') AS TEXT) AS "valid_to" FROM "keybridge_rules";
CREATE VIEW "ref_mappings" AS SELECT CAST(NULLIF("domain", '') AS TEXT) AS "domain", CAST(NULLIF("country", '') AS TEXT) AS "country", CAST(NULLIF("year", '') AS INTEGER) AS "year", CAST(NULLIF("new_id", '') AS TEXT) AS "new_id", CAST(NULLIF("old_id", '') AS TEXT) AS "old_id", CAST(NULLIF("role", '') AS TEXT) AS "role", CAST(NULLIF("note", '') AS TEXT) AS "note" FROM "keybridge_mappings";
CREATE VIEW "ref_ranges" AS SELECT CAST(NULLIF("domain", '') AS TEXT) AS "domain", CAST(NULLIF("name", '') AS TEXT) AS "name", CAST(NULLIF("from", '') AS TEXT) AS "from", CAST(NULLIF("to", '') AS TEXT) AS "to", CAST(NULLIF("countries", '') AS TEXT) AS "countries", CAST(NULLIF("from_year", '') AS INTEGER) AS "from_year", CAST(NULLIF("to_year", '') AS INTEGER) AS "to_year", CAST(NULLIF("note", '') AS TEXT) AS "note", CAST(NULLIF("within", '') AS TEXT) AS "within", CAST(NULLIF("type", '') AS TEXT) AS "type" FROM "keybridge_ranges";
CREATE VIEW "ref_codes" AS SELECT CAST(NULLIF("domain", '') AS TEXT) AS "domain", CAST(NULLIF("partner", '') AS TEXT) AS "partner", CAST(NULLIF("code", '') AS TEXT) AS "code", CAST(NULLIF("id", '') AS TEXT) AS "id", CAST(NULLIF("note", '') AS TEXT) AS "note" FROM "keybridge_codes";
CREATE VIEW "dwh_supplier_held" AS SELECT CAST(NULLIF(h.country, '') AS TEXT) AS "country_code", t."id" AS "id", t."name" AS "name", CAST(h.causes AS TEXT) AS "_causes", CAST(h.since AS TEXT) AS "_since" FROM "keybridge_holds_supplier" h JOIN (SELECT c._source_key AS "_source_key", j."id" AS "id", j."name" AS "name", j."_dmr" AS "_dmr", c._deleted_fg AS "_deleted_fg", j."_dcr" AS "_dcr", CASE WHEN j._deleted_fg = 1 THEN j._dmr END AS "_deleted_on", j."_delete_stamp" AS "_delete_stamp", c._update_hash AS "_update_hash", c._run AS "_run" FROM "keybridge_current_supplier" c JOIN "keybridge_journal_supplier" j ON j._run = c._run AND j._source_key = c._source_key) t ON t._source_key = h._source_key WHERE h.causes <> '';
CREATE VIEW "ods_supplier" AS SELECT c._source_key AS "_source_key", j."id" AS "id", j."name" AS "name", j."_dmr" AS "_dmr", c._deleted_fg AS "_deleted_fg", j."_dcr" AS "_dcr", CASE WHEN j._deleted_fg = 1 THEN j._dmr END AS "_deleted_on", j."_delete_stamp" AS "_delete_stamp", c._update_hash AS "_update_hash", c._run AS "_run" FROM "keybridge_current_supplier" c JOIN "keybridge_journal_supplier" j ON j._run = c._run AND j._source_key = c._source_key;
CREATE VIEW "dwh_purchase_held" AS SELECT CAST(NULLIF(h.country, '') AS TEXT) AS "country_code", t."doc" AS "doc", t."supplier" AS "supplier", t."plant" AS "plant", t."day" AS "day", CAST(t."amount" AS REAL) AS "amount", CAST(h.causes AS TEXT) AS "_causes", CAST(h.since AS TEXT) AS "_since" FROM "keybridge_holds_purchase" h JOIN (SELECT c._source_key AS "_source_key", j."doc" AS "doc", j."supplier" AS "supplier", j."plant" AS "plant", j."day" AS "day", j."amount" AS "amount", j."_dmr" AS "_dmr", c._deleted_fg AS "_deleted_fg", j."_dcr" AS "_dcr", CASE WHEN j._deleted_fg = 1 THEN j._dmr END AS "_deleted_on", j."_delete_stamp" AS "_delete_stamp", c._update_hash AS "_update_hash", c._run AS "_run" FROM "keybridge_current_purchase" c JOIN "keybridge_journal_purchase" j ON j._run = c._run AND j._source_key = c._source_key) t ON t._source_key = h._source_key WHERE h.causes <> '';
CREATE VIEW "ods_purchase" AS SELECT c._source_key AS "_source_key", j."doc" AS "doc", j."supplier" AS "supplier", j."plant" AS "plant", j."day" AS "day", j."amount" AS "amount", j."_dmr" AS "_dmr", c._deleted_fg AS "_deleted_fg", j."_dcr" AS "_dcr", CASE WHEN j._deleted_fg = 1 THEN j._dmr END AS "_deleted_on", j."_delete_stamp" AS "_delete_stamp", c._update_hash AS "_update_hash", c._run AS "_run" FROM "keybridge_current_purchase" c JOIN "keybridge_journal_purchase" j ON j._run = c._run AND j._source_key = c._source_key;
CREATE INDEX "dwh_de_by_5f4253cd974e0a9e" ON "dwh_de_supplier_legacy" ("id");
CREATE INDEX "dwh_hr_by_0d6d6fc46967f2e1" ON "dwh_hr_supplier_legacy" ("id");
CREATE INDEX "dwh_at_by_3ee67e51af250e40" ON "dwh_at_purchase_legacy" ("doc");
CREATE INDEX "dwh_de_by_9b340706d056a2f6" ON "dwh_de_purchase_legacy" ("doc");
CREATE INDEX "dwh_hr_by_9011bda5fb63dec6" ON "dwh_hr_purchase_legacy" ("doc");
CREATE VIEW "ods_supplier_by_country" AS SELECT r.country_code AS "country_code", c._source_key AS "_source_key", j."id" AS "id", j."name" AS "name", j."_dmr" AS "_dmr", c._deleted_fg AS "_deleted_fg", j."_dcr" AS "_dcr", CASE WHEN j._deleted_fg = 1 THEN j._dmr END AS "_deleted_on", j."_delete_stamp" AS "_delete_stamp", c._update_hash AS "_update_hash", c._run AS "_run" FROM "keybridge_current_supplier" c JOIN "keybridge_journal_supplier" j ON j._run = c._run AND j._source_key = c._source_key LEFT JOIN (SELECT _source_key, CAST(NULLIF(country, '') AS TEXT) AS country_code FROM "keybridge_holds_supplier" WHERE causes <> ''
UNION ALL SELECT _source_key, CAST('AT' AS TEXT) FROM "dwh_at_supplier_loaded" WHERE _deleted_fg = 0
UNION ALL SELECT _source_key, CAST('DE' AS TEXT) FROM "dwh_de_supplier_loaded" WHERE _deleted_fg = 0
UNION ALL SELECT _source_key, CAST('HR' AS TEXT) FROM "dwh_hr_supplier_loaded" WHERE _deleted_fg = 0) r ON r._source_key = c._source_key WHERE c._deleted_fg = 0;
CREATE VIEW "dwh_de_supplier" AS SELECT CAST('DE' AS TEXT) AS "country_code", `id` AS "id", `name` AS "name", CAST(NULL AS TEXT) AS "id_source", CAST(COALESCE((SELECT m0.new_id FROM "keybridge_mappings" m0 WHERE m0.old_id = CAST(t."id" AS text) AND m0.domain = 'supplier' AND m0.country = 'DE' AND m0.year = '' AND m0.role <> 'rekey'), 'DE:' || CAST(t."id" AS text)) AS TEXT) AS "id_global", CAST('DE:' || CAST(t."id" AS text) AS TEXT) AS "id_key", CAST(0 AS INTEGER) AS "_deleted_fg", CAST(0 AS INTEGER) AS "_inferred" FROM "dwh_de_supplier_legacy" t WHERE NOT EXISTS (SELECT 1 FROM "dwh_de_supplier_loaded" l WHERE l._replaced_on IS NOT NULL AND l."id" = t."id")
UNION ALL SELECT CAST('DE' AS TEXT), `id`, `name`, CAST(t."id_source" AS TEXT), CAST(t."id_source" AS TEXT), CAST('DE:' || CAST(t."id" AS text) AS TEXT), t._deleted_fg, CAST(0 AS INTEGER) FROM "dwh_de_supplier_loaded" t
UNION ALL SELECT CAST('DE' AS TEXT), CAST(CASE WHEN t.feed = 'supplier' THEN t.id END AS INTEGER), CAST(NULL AS TEXT), CAST(NULLIF(t.source_id, '') AS TEXT), CAST(COALESCE(NULLIF(t.source_id, ''), 'DE:' || CAST(CAST(CASE WHEN t.feed = 'supplier' THEN t.id END AS INTEGER) AS text)) AS TEXT), CAST('DE:' || CAST(CAST(CASE WHEN t.feed = 'supplier' THEN t.id END AS INTEGER) AS text) AS TEXT), CAST(0 AS INTEGER), CAST(CASE WHEN t.source_id = '' THEN 0 ELSE 1 END AS INTEGER) FROM "keybridge_stand_ins" t WHERE t.feed = 'supplier' AND t.country = 'DE' AND (t.source_id <> '' OR NOT EXISTS (SELECT 1 FROM "dwh_de_supplier_legacy" g WHERE g."id" = CAST('-1' AS INTEGER)));
CREATE VIEW "dwh_hr_supplier" AS SELECT CAST('HR' AS TEXT) AS "country_code", `id` AS "id", `name` AS "name", CAST(NULL AS TEXT) AS "id_source", CAST(COALESCE((SELECT m0.new_id FROM "keybridge_mappings" m0 WHERE m0.old_id = CAST(t."id" AS text) AND m0.domain = 'supplier' AND m0.country = 'HR' AND m0.year = '' AND m0.role <> 'rekey'), 'HR:' || CAST(t."id" AS text)) AS TEXT) AS "id_global", CAST('HR:' || CAST(t."id" AS text) AS TEXT) AS "id_key", CAST(0 AS INTEGER) AS "_deleted_fg", CAST(0 AS INTEGER) AS "_inferred" FROM "dwh_hr_supplier_legacy" t WHERE NOT EXISTS (SELECT 1 FROM "dwh_hr_supplier_loaded" l WHERE l._replaced_on IS NOT NULL AND l."id" = t."id")
UNION ALL SELECT CAST('HR' AS TEXT), `id`, `name`, CAST(t."id_source" AS TEXT), CAST(t."id_source" AS TEXT), CAST('HR:' || CAST(t."id" AS text) AS TEXT), t._deleted_fg, CAST(0 AS INTEGER) FROM "dwh_hr_supplier_loaded" t
UNION ALL SELECT CAST('HR' AS TEXT), CAST(CASE WHEN t.feed = 'supplier' THEN t.id END AS INTEGER), CAST(NULL AS TEXT), CAST(NULLIF(t.source_id, '') AS TEXT), CAST(COALESCE(NULLIF(t.source_id, ''), 'HR:' || CAST(CAST(CASE WHEN t.feed = 'supplier' THEN t.id END AS INTEGER) AS text)) AS TEXT), CAST('HR:' || CAST(CAST(CASE WHEN t.feed = 'supplier' THEN t.id END AS INTEGER) AS text) AS TEXT), CAST(0 AS INTEGER), CAST(CASE WHEN t.source_id = '' THEN 0 ELSE 1 END AS INTEGER) FROM "keybridge_stand_ins" t WHERE t.feed = 'supplier' AND t.country = 'HR' AND (t.source_id <> '' OR NOT EXISTS (SELECT 1 FROM "dwh_hr_supplier_legacy" g WHERE g."id" = CAST('-1' AS INTEGER)));
CREATE VIEW "dwh_purchase" AS SELECT CAST('AT' AS TEXT) AS "country_code", `doc` AS "doc", `supplier` AS "supplier", `plant` AS "plant", `day` AS "day", CAST(`amount` AS REAL) AS "amount", CAST(NULL AS TEXT) AS "doc_source", CAST(COALESCE((SELECT m0.new_id FROM "keybridge_mappings" m0 WHERE m0.old_id = CAST(t."doc" AS text) AND m0.domain = 'document' AND m0.country = 'AT' AND m0.year = '' AND m0.role <> 'rekey'), 'AT:' || CAST(t."doc" AS text)) AS TEXT) AS "doc_global", CAST('AT:' || CAST(t."doc" AS text) AS TEXT) AS "doc_key", CAST(NULL AS TEXT) AS "supplier_source", CAST(COALESCE((SELECT m1.new_id FROM "keybridge_mappings" m1 WHERE m1.old_id = CAST(t."supplier" AS text) AND m1.domain = 'supplier' AND m1.country = 'AT' AND m1.year = '' AND m1.role <> 'rekey'), 'AT:' || CAST(t."supplier" AS text)) AS TEXT) AS "supplier_global", CAST('AT:' || CAST(t."supplier" AS text) AS TEXT) AS "supplier_key", CAST(0 AS INTEGER) AS "_deleted_fg" FROM "dwh_at_purchase_legacy" t
UNION ALL SELECT CAST('AT' AS TEXT), `doc`, `supplier`, `plant`, `day`, CAST(`amount` AS REAL), CAST(t."doc_source" AS TEXT), CAST(t."doc_source" AS TEXT), CAST('AT:' || CAST(t."doc" AS text) AS TEXT), CAST(t."supplier_source" AS TEXT), CAST(t."supplier_source" AS TEXT), CAST('AT:' || CAST(t."supplier" AS text) AS TEXT), t._deleted_fg FROM "dwh_at_purchase_loaded" t
UNION ALL SELECT CAST('DE' AS TEXT), `doc`, `supplier`, `plant`, `day`, CAST(`amount` AS REAL), CAST(NULL AS TEXT), CAST(COALESCE((SELECT m0.new_id FROM "keybridge_mappings" m0 WHERE m0.old_id = CAST(t."doc" AS text) AND m0.domain = 'document' AND m0.country = 'DE' AND m0.year = '' AND m0.role <> 'rekey'), 'DE:' || CAST(t."doc" AS text)) AS TEXT), CAST('DE:' || CAST(t."doc" AS text) AS TEXT), CAST(NULL AS TEXT), CAST(COALESCE((SELECT m1.new_id FROM "keybridge_mappings" m1 WHERE m1.old_id = CAST(t."supplier" AS text) AND m1.domain = 'supplier' AND m1.country = 'DE' AND m1.year = '' AND m1.role <> 'rekey'), 'DE:' || CAST(t."supplier" AS text)) AS TEXT), CAST('DE:' || CAST(t."supplier" AS text) AS TEXT), CAST(0 AS INTEGER) FROM "dwh_de_purchase_legacy" t
UNION ALL SELECT CAST('DE' AS TEXT), `doc`, `supplier`, `plant`, `day`, CAST(`amount` AS REAL), CAST(t."doc_source" AS TEXT), CAST(t."doc_source" AS TEXT), CAST('DE:' || CAST(t."doc" AS text) AS TEXT), CAST(t."supplier_source" AS TEXT), CAST(t."supplier_source" AS TEXT), CAST('DE:' || CAST(t."supplier" AS text) AS TEXT), t._deleted_fg FROM "dwh_de_purchase_loaded" t
UNION ALL SELECT CAST('HR' AS TEXT), `doc`, `supplier`, `plant`, `day`, CAST(`amount` AS REAL), CAST(NULL AS TEXT), CAST(COALESCE((SELECT m0.new_id FROM "keybridge_mappings" m0 WHERE m0.old_id = CAST(t."doc" AS text) AND m0.domain = 'document' AND m0.country = 'HR' AND m0.year = '' AND m0.role <> 'rekey'), 'HR:' || CAST(t."doc" AS text)) AS TEXT), CAST('HR:' || CAST(t."doc" AS text) AS TEXT), CAST(NULL AS TEXT), CAST(COALESCE((SELECT m1.new_id FROM "keybridge_mappings" m1 WHERE m1.old_id = CAST(t."supplier" AS text) AND m1.domain = 'supplier' AND m1.country = 'HR' AND m1.year = '' AND m1.role <> 'rekey'), 'HR:' || CAST(t."supplier" AS text)) AS TEXT), CAST('HR:' || CAST(t."supplier" AS text) AS TEXT), CAST(0 AS INTEGER) FROM "dwh_hr_purchase_legacy" t
UNION ALL SELECT CAST('HR' AS TEXT), `doc`, `supplier`, `plant`, `day`, CAST(`amount` AS REAL), CAST(t."doc_source" AS TEXT), CAST(t."doc_source" AS TEXT), CAST('HR:' || CAST(t."doc" AS text) AS TEXT), CAST(t."supplier_source" AS TEXT), CAST(t."supplier_source" AS TEXT), CAST('HR:' || CAST(t."supplier" AS text) AS TEXT), t._deleted_fg FROM "dwh_hr_purchase_loaded" t;
CREATE VIEW "ods_purchase_by_country" AS SELECT r.country_code AS "country_code", c._source_key AS "_source_key", j."doc" AS "doc", j."supplier" AS "supplier", j."plant" AS "plant", j."day" AS "day", j."amount" AS "amount", j."_dmr" AS "_dmr", c._deleted_fg AS "_deleted_fg", j."_dcr" AS "_dcr", CASE WHEN j._deleted_fg = 1 THEN j._dmr END AS "_deleted_on", j."_delete_stamp" AS "_delete_stamp", c._update_hash AS "_update_hash", c._run AS "_run" FROM "keybridge_current_purchase" c JOIN "keybridge_journal_purchase" j ON j._run = c._run AND j._source_key = c._source_key LEFT JOIN (SELECT _source_key, CAST(NULLIF(country, '') AS TEXT) AS country_code FROM "keybridge_holds_purchase" WHERE causes <> ''
UNION ALL SELECT _source_key, CAST('AT' AS TEXT) FROM "dwh_at_purchase_loaded" WHERE _deleted_fg = 0
UNION ALL SELECT _source_key, CAST('DE' AS TEXT) FROM "dwh_de_purchase_loaded" WHERE _deleted_fg = 0
UNION ALL SELECT _source_key, CAST('HR' AS TEXT) FROM "dwh_hr_purchase_loaded" WHERE _deleted_fg = 0) r ON r._source_key = c._source_key WHERE c._deleted_fg = 0;
CREATE VIEW "dwh_at_purchase" AS SELECT CAST('AT' AS TEXT) AS "country_code", `doc` AS "doc", `supplier` AS "supplier", `plant` AS "plant", `day` AS "day", CAST(`amount` AS REAL) AS "amount", CAST(NULL AS TEXT) AS "doc_source", CAST(COALESCE((SELECT m0.new_id FROM "keybridge_mappings" m0 WHERE m0.old_id = CAST(t."doc" AS text) AND m0.domain = 'document' AND m0.country = 'AT' AND m0.year = '' AND m0.role <> 'rekey'), 'AT:' || CAST(t."doc" AS text)) AS TEXT) AS "doc_global", CAST('AT:' || CAST(t."doc" AS text) AS TEXT) AS "doc_key", CAST(NULL AS TEXT) AS "supplier_source", CAST(COALESCE((SELECT m1.new_id FROM "keybridge_mappings" m1 WHERE m1.old_id = CAST(t."supplier" AS text) AND m1.domain = 'supplier' AND m1.country = 'AT' AND m1.year = '' AND m1.role <> 'rekey'), 'AT:' || CAST(t."supplier" AS text)) AS TEXT) AS "supplier_global", CAST('AT:' || CAST(t."supplier" AS text) AS TEXT) AS "supplier_key", CAST(0 AS INTEGER) AS "_deleted_fg" FROM "dwh_at_purchase_legacy" t
UNION ALL SELECT CAST('AT' AS TEXT), `doc`, `supplier`, `plant`, `day`, CAST(`amount` AS REAL), CAST(t."doc_source" AS TEXT), CAST(t."doc_source" AS TEXT), CAST('AT:' || CAST(t."doc" AS text) AS TEXT), CAST(t."supplier_source" AS TEXT), CAST(t."supplier_source" AS TEXT), CAST('AT:' || CAST(t."supplier" AS text) AS TEXT), t._deleted_fg FROM "dwh_at_purchase_loaded" t;
CREATE VIEW "dwh_de_purchase" AS SELECT CAST('DE' AS TEXT) AS "country_code", `doc` AS "doc", `supplier` AS "supplier", `plant` AS "plant", `day` AS "day", CAST(`amount` AS REAL) AS "amount", CAST(NULL AS TEXT) AS "doc_source", CAST(COALESCE((SELECT m0.new_id FROM "keybridge_mappings" m0 WHERE m0.old_id = CAST(t."doc" AS text) AND m0.domain = 'document' AND m0.country = 'DE' AND m0.year = '' AND m0.role <> 'rekey'), 'DE:' || CAST(t."doc" AS text)) AS TEXT) AS "doc_global", CAST('DE:' || CAST(t."doc" AS text) AS TEXT) AS "doc_key", CAST(NULL AS TEXT) AS "supplier_source", CAST(COALESCE((SELECT m1.new_id FROM "keybridge_mappings" m1 WHERE m1.old_id = CAST(t."supplier" AS text) AND m1.domain = 'supplier' AND m1.country = 'DE' AND m1.year = '' AND m1.role <> 'rekey'), 'DE:' || CAST(t."supplier" AS text)) AS TEXT) AS "supplier_global", CAST('DE:' || CAST(t."supplier" AS text) AS TEXT) AS "supplier_key", CAST(0 AS INTEGER) AS "_deleted_fg" FROM "dwh_de_purchase_legacy" t
UNION ALL SELECT CAST('DE' AS TEXT), `doc`, `supplier`, `plant`, `day`, CAST(`amount` AS REAL), CAST(t."doc_source" AS TEXT), CAST(t."doc_source" AS TEXT), CAST('DE:' || CAST(t."doc" AS text) AS TEXT), CAST(t."supplier_source" AS TEXT), CAST(t."supplier_source" AS TEXT), CAST('DE:' || CAST(t."supplier" AS text) AS TEXT), t._deleted_fg FROM "dwh_de_purchase_loaded" t;
CREATE VIEW "dwh_hr_purchase" AS SELECT CAST('HR' AS TEXT) AS "country_code", `doc` AS "doc", `supplier` AS "supplier", `plant` AS "plant", `day` AS "day", CAST(`amount` AS REAL) AS "amount", CAST(NULL AS TEXT) AS "doc_source", CAST(COALESCE((SELECT m0.new_id FROM "keybridge_mappings" m0 WHERE m0.old_id = CAST(t."doc" AS text) AND m0.domain = 'document' AND m0.country = 'HR' AND m0.year = '' AND m0.role <> 'rekey'), 'HR:' || CAST(t."doc" AS text)) AS TEXT) AS "doc_global", CAST('HR:' || CAST(t."doc" AS text) AS TEXT) AS "doc_key", CAST(NULL AS TEXT) AS "supplier_source", CAST(COALESCE((SELECT m1.new_id FROM "keybridge_mappings" m1 WHERE m1.old_id = CAST(t."supplier" AS text) AND m1.domain = 'supplier' AND m1.country = 'HR' AND m1.year = '' AND m1.role <> 'rekey'), 'HR:' || CAST(t."supplier" AS text)) AS TEXT) AS "supplier_global", CAST('HR:' || CAST(t."supplier" AS text) AS TEXT) AS "supplier_key", CAST(0 AS INTEGER) AS "_deleted_fg" FROM "dwh_hr_purchase_legacy" t
UNION ALL SELECT CAST('HR' AS TEXT), `doc`, `supplier`, `plant`, `day`, CAST(`amount` AS REAL), CAST(t."doc_source" AS TEXT), CAST(t."doc_source" AS TEXT), CAST('HR:' || CAST(t."doc" AS text) AS TEXT), CAST(t."supplier_source" AS TEXT), CAST(t."supplier_source" AS TEXT), CAST('HR:' || CAST(t."supplier" AS text) AS TEXT), t._deleted_fg FROM "dwh_hr_purchase_loaded" t;
CREATE VIEW "dwh_supplier" AS SELECT CAST('AT' AS TEXT) AS "country_code", `id` AS "id", `name` AS "name", CAST(NULL AS TEXT) AS "id_source", CAST(COALESCE((SELECT m0.new_id FROM "keybridge_mappings" m0 WHERE m0.old_id = CAST(t."id" AS text) AND m0.domain = 'supplier' AND m0.country = 'AT' AND m0.year = '' AND m0.role <> 'rekey'), 'AT:' || CAST(t."id" AS text)) AS TEXT) AS "id_global", CAST('AT:' || CAST(t."id" AS text) AS TEXT) AS "id_key", CAST(0 AS INTEGER) AS "_deleted_fg", CAST(0 AS INTEGER) AS "_inferred" FROM (SELECT CAST(NULLIF(trim(CAST(theirs."id" AS text), ' 	
 '), '') AS INTEGER) AS "id", theirs."name" AS "name" FROM "kreditor" theirs) t WHERE NOT EXISTS (SELECT 1 FROM "dwh_at_supplier_loaded" l WHERE l._replaced_on IS NOT NULL AND l."id" = t."id")
UNION ALL SELECT CAST('AT' AS TEXT), `id`, `name`, CAST(t."id_source" AS TEXT), CAST(t."id_source" AS TEXT), CAST('AT:' || CAST(t."id" AS text) AS TEXT), t._deleted_fg, CAST(0 AS INTEGER) FROM "dwh_at_supplier_loaded" t
UNION ALL SELECT CAST('AT' AS TEXT), CAST(CASE WHEN t.feed = 'supplier' THEN t.id END AS INTEGER), CAST(NULL AS TEXT), CAST(NULLIF(t.source_id, '') AS TEXT), CAST(COALESCE(NULLIF(t.source_id, ''), 'AT:' || CAST(CAST(CASE WHEN t.feed = 'supplier' THEN t.id END AS INTEGER) AS text)) AS TEXT), CAST('AT:' || CAST(CAST(CASE WHEN t.feed = 'supplier' THEN t.id END AS INTEGER) AS text) AS TEXT), CAST(0 AS INTEGER), CAST(CASE WHEN t.source_id = '' THEN 0 ELSE 1 END AS INTEGER) FROM "keybridge_stand_ins" t WHERE t.feed = 'supplier' AND t.country = 'AT' AND (t.source_id <> '' OR NOT EXISTS (SELECT 1 FROM (SELECT CAST(NULLIF(trim(CAST(theirs."id" AS text), ' 	
 '), '') AS INTEGER) AS "id", theirs."name" AS "name" FROM "kreditor" theirs) g WHERE g."id" = CAST('-1' AS INTEGER)))
UNION ALL SELECT CAST('DE' AS TEXT), `id`, `name`, CAST(NULL AS TEXT), CAST(COALESCE((SELECT m0.new_id FROM "keybridge_mappings" m0 WHERE m0.old_id = CAST(t."id" AS text) AND m0.domain = 'supplier' AND m0.country = 'DE' AND m0.year = '' AND m0.role <> 'rekey'), 'DE:' || CAST(t."id" AS text)) AS TEXT), CAST('DE:' || CAST(t."id" AS text) AS TEXT), CAST(0 AS INTEGER), CAST(0 AS INTEGER) FROM "dwh_de_supplier_legacy" t WHERE NOT EXISTS (SELECT 1 FROM "dwh_de_supplier_loaded" l WHERE l._replaced_on IS NOT NULL AND l."id" = t."id")
UNION ALL SELECT CAST('DE' AS TEXT), `id`, `name`, CAST(t."id_source" AS TEXT), CAST(t."id_source" AS TEXT), CAST('DE:' || CAST(t."id" AS text) AS TEXT), t._deleted_fg, CAST(0 AS INTEGER) FROM "dwh_de_supplier_loaded" t
UNION ALL SELECT CAST('DE' AS TEXT), CAST(CASE WHEN t.feed = 'supplier' THEN t.id END AS INTEGER), CAST(NULL AS TEXT), CAST(NULLIF(t.source_id, '') AS TEXT), CAST(COALESCE(NULLIF(t.source_id, ''), 'DE:' || CAST(CAST(CASE WHEN t.feed = 'supplier' THEN t.id END AS INTEGER) AS text)) AS TEXT), CAST('DE:' || CAST(CAST(CASE WHEN t.feed = 'supplier' THEN t.id END AS INTEGER) AS text) AS TEXT), CAST(0 AS INTEGER), CAST(CASE WHEN t.source_id = '' THEN 0 ELSE 1 END AS INTEGER) FROM "keybridge_stand_ins" t WHERE t.feed = 'supplier' AND t.country = 'DE' AND (t.source_id <> '' OR NOT EXISTS (SELECT 1 FROM "dwh_de_supplier_legacy" g WHERE g."id" = CAST('-1' AS INTEGER)))
UNION ALL SELECT CAST('HR' AS TEXT), `id`, `name`, CAST(NULL AS TEXT), CAST(COALESCE((SELECT m0.new_id FROM "keybridge_mappings" m0 WHERE m0.old_id = CAST(t."id" AS text) AND m0.domain = 'supplier' AND m0.country = 'HR' AND m0.year = '' AND m0.role <> 'rekey'), 'HR:' || CAST(t."id" AS text)) AS TEXT), CAST('HR:' || CAST(t."id" AS text) AS TEXT), CAST(0 AS INTEGER), CAST(0 AS INTEGER) FROM "dwh_hr_supplier_legacy" t WHERE NOT EXISTS (SELECT 1 FROM "dwh_hr_supplier_loaded" l WHERE l._replaced_on IS NOT NULL AND l."id" = t."id")
UNION ALL SELECT CAST('HR' AS TEXT), `id`, `name`, CAST(t."id_source" AS TEXT), CAST(t."id_source" AS TEXT), CAST('HR:' || CAST(t."id" AS text) AS TEXT), t._deleted_fg, CAST(0 AS INTEGER) FROM "dwh_hr_supplier_loaded" t
UNION ALL SELECT CAST('HR' AS TEXT), CAST(CASE WHEN t.feed = 'supplier' THEN t.id END AS INTEGER), CAST(NULL AS TEXT), CAST(NULLIF(t.source_id, '') AS TEXT), CAST(COALESCE(NULLIF(t.source_id, ''), 'HR:' || CAST(CAST(CASE WHEN t.feed = 'supplier' THEN t.id END AS INTEGER) AS text)) AS TEXT), CAST('HR:' || CAST(CAST(CASE WHEN t.feed = 'supplier' THEN t.id END AS INTEGER) AS text) AS TEXT), CAST(0 AS INTEGER), CAST(CASE WHEN t.source_id = '' THEN 0 ELSE 1 END AS INTEGER) FROM "keybridge_stand_ins" t WHERE t.feed = 'supplier' AND t.country = 'HR' AND (t.source_id <> '' OR NOT EXISTS (SELECT 1 FROM "dwh_hr_supplier_legacy" g WHERE g."id" = CAST('-1' AS INTEGER)));
CREATE VIEW "dwh_supplier_versions" AS SELECT CAST('AT' AS TEXT) AS "country_code", t."id" AS "id", t."name" AS "name", CAST(NULL AS TEXT) AS "id_source", CAST(COALESCE((SELECT m0.new_id FROM "keybridge_mappings" m0 WHERE m0.old_id = CAST(t."id" AS text) AND m0.domain = 'supplier' AND m0.country = 'AT' AND m0.year = '' AND m0.role <> 'rekey'), 'AT:' || CAST(t."id" AS text)) AS TEXT) AS "id_global", CAST('AT:' || CAST(t."id" AS text) AS TEXT) AS "id_key", CAST(0 AS INTEGER) AS "_deleted_fg", CAST(0 AS INTEGER) AS "_inferred", CASE WHEN substr(CAST('1900-01-01 00:00:00' AS TEXT), 11) = ' 00:00:00' THEN substr(CAST('1900-01-01 00:00:00' AS TEXT), 1, 10) ELSE CAST('1900-01-01 00:00:00' AS TEXT) END AS "_valid_from", CASE WHEN substr(COALESCE(l._replaced_on, CAST('9999-12-31 00:00:00' AS TEXT)), 11) = ' 00:00:00' THEN substr(COALESCE(l._replaced_on, CAST('9999-12-31 00:00:00' AS TEXT)), 1, 10) ELSE COALESCE(l._replaced_on, CAST('9999-12-31 00:00:00' AS TEXT)) END AS "_valid_to" FROM (SELECT CAST(NULLIF(trim(CAST(theirs."id" AS text), ' 	
 '), '') AS INTEGER) AS "id", theirs."name" AS "name" FROM "kreditor" theirs) t LEFT JOIN "dwh_at_supplier_loaded" l ON l._replaced_on IS NOT NULL AND l."id" = t."id"
UNION ALL SELECT CAST('AT' AS TEXT), `id`, `name`, CAST(t."id_source" AS TEXT), CAST(t."id_source" AS TEXT), CAST('AT:' || CAST(t."id" AS text) AS TEXT), t._deleted_fg, CAST(0 AS INTEGER), CASE WHEN substr(t._valid_from, 11) = ' 00:00:00' THEN substr(t._valid_from, 1, 10) ELSE t._valid_from END, CASE WHEN substr(CAST('9999-12-31 00:00:00' AS TEXT), 11) = ' 00:00:00' THEN substr(CAST('9999-12-31 00:00:00' AS TEXT), 1, 10) ELSE CAST('9999-12-31 00:00:00' AS TEXT) END FROM "dwh_at_supplier_loaded" t
UNION ALL SELECT CAST('AT' AS TEXT), CAST(CASE WHEN t.feed = 'supplier' THEN t.id END AS INTEGER), CAST(NULL AS TEXT), CAST(NULLIF(t.source_id, '') AS TEXT), CAST(COALESCE(NULLIF(t.source_id, ''), 'AT:' || CAST(CAST(CASE WHEN t.feed = 'supplier' THEN t.id END AS INTEGER) AS text)) AS TEXT), CAST('AT:' || CAST(CAST(CASE WHEN t.feed = 'supplier' THEN t.id END AS INTEGER) AS text) AS TEXT), CAST(0 AS INTEGER), CAST(CASE WHEN t.source_id = '' THEN 0 ELSE 1 END AS INTEGER), CASE WHEN substr(CAST('1900-01-01 00:00:00' AS TEXT), 11) = ' 00:00:00' THEN substr(CAST('1900-01-01 00:00:00' AS TEXT), 1, 10) ELSE CAST('1900-01-01 00:00:00' AS TEXT) END, CASE WHEN substr(CAST('9999-12-31 00:00:00' AS TEXT), 11) = ' 00:00:00' THEN substr(CAST('9999-12-31 00:00:00' AS TEXT), 1, 10) ELSE CAST('9999-12-31 00:00:00' AS TEXT) END FROM "keybridge_stand_ins" t WHERE t.feed = 'supplier' AND t.country = 'AT' AND (t.source_id <> '' OR NOT EXISTS (SELECT 1 FROM (SELECT CAST(NULLIF(trim(CAST(theirs."id" AS text), ' 	
 '), '') AS INTEGER) AS "id", theirs."name" AS "name" FROM "kreditor" theirs) g WHERE g."id" = CAST('-1' AS INTEGER)))
UNION ALL SELECT CAST('AT' AS TEXT), `id`, `name`, CAST(t."id_source" AS TEXT), CAST(t."id_source" AS TEXT), CAST('AT:' || CAST(t."id" AS text) AS TEXT), t._deleted_fg, CAST(0 AS INTEGER), CASE WHEN substr(t._valid_from, 11) = ' 00:00:00' THEN substr(t._valid_from, 1, 10) ELSE t._valid_from END, CASE WHEN substr(t._valid_to, 11) = ' 00:00:00' THEN substr(t._valid_to, 1, 10) ELSE t._valid_to END FROM "dwh_at_supplier_past" t
UNION ALL SELECT CAST('DE' AS TEXT), t."id", t."name", CAST(NULL AS TEXT), CAST(COALESCE((SELECT m0.new_id FROM "keybridge_mappings" m0 WHERE m0.old_id = CAST(t."id" AS text) AND m0.domain = 'supplier' AND m0.country = 'DE' AND m0.year = '' AND m0.role <> 'rekey'), 'DE:' || CAST(t."id" AS text)) AS TEXT), CAST('DE:' || CAST(t."id" AS text) AS TEXT), CAST(0 AS INTEGER), CAST(0 AS INTEGER), CASE WHEN substr(CAST('1900-01-01 00:00:00' AS TEXT), 11) = ' 00:00:00' THEN substr(CAST('1900-01-01 00:00:00' AS TEXT), 1, 10) ELSE CAST('1900-01-01 00:00:00' AS TEXT) END, CASE WHEN substr(COALESCE(l._replaced_on, CAST('9999-12-31 00:00:00' AS TEXT)), 11) = ' 00:00:00' THEN substr(COALESCE(l._replaced_on, CAST('9999-12-31 00:00:00' AS TEXT)), 1, 10) ELSE COALESCE(l._replaced_on, CAST('9999-12-31 00:00:00' AS TEXT)) END FROM "dwh_de_supplier_legacy" t LEFT JOIN "dwh_de_supplier_loaded" l ON l._replaced_on IS NOT NULL AND l."id" = t."id"
UNION ALL SELECT CAST('DE' AS TEXT), `id`, `name`, CAST(t."id_source" AS TEXT), CAST(t."id_source" AS TEXT), CAST('DE:' || CAST(t."id" AS text) AS TEXT), t._deleted_fg, CAST(0 AS INTEGER), CASE WHEN substr(t._valid_from, 11) = ' 00:00:00' THEN substr(t._valid_from, 1, 10) ELSE t._valid_from END, CASE WHEN substr(CAST('9999-12-31 00:00:00' AS TEXT), 11) = ' 00:00:00' THEN substr(CAST('9999-12-31 00:00:00' AS TEXT), 1, 10) ELSE CAST('9999-12-31 00:00:00' AS TEXT) END FROM "dwh_de_supplier_loaded" t
UNION ALL SELECT CAST('DE' AS TEXT), CAST(CASE WHEN t.feed = 'supplier' THEN t.id END AS INTEGER), CAST(NULL AS TEXT), CAST(NULLIF(t.source_id, '') AS TEXT), CAST(COALESCE(NULLIF(t.source_id, ''), 'DE:' || CAST(CAST(CASE WHEN t.feed = 'supplier' THEN t.id END AS INTEGER) AS text)) AS TEXT), CAST('DE:' || CAST(CAST(CASE WHEN t.feed = 'supplier' THEN t.id END AS INTEGER) AS text) AS TEXT), CAST(0 AS INTEGER), CAST(CASE WHEN t.source_id = '' THEN 0 ELSE 1 END AS INTEGER), CASE WHEN substr(CAST('1900-01-01 00:00:00' AS TEXT), 11) = ' 00:00:00' THEN substr(CAST('1900-01-01 00:00:00' AS TEXT), 1, 10) ELSE CAST('1900-01-01 00:00:00' AS TEXT) END, CASE WHEN substr(CAST('9999-12-31 00:00:00' AS TEXT), 11) = ' 00:00:00' THEN substr(CAST('9999-12-31 00:00:00' AS TEXT), 1, 10) ELSE CAST('9999-12-31 00:00:00' AS TEXT) END FROM "keybridge_stand_ins" t WHERE t.feed = 'supplier' AND t.country = 'DE' AND (t.source_id <> '' OR NOT EXISTS (SELECT 1 FROM "dwh_de_supplier_legacy" g WHERE g."id" = CAST('-1' AS INTEGER)))
UNION ALL SELECT CAST('DE' AS TEXT), `id`, `name`, CAST(t."id_source" AS TEXT), CAST(t."id_source" AS TEXT), CAST('DE:' || CAST(t."id" AS text) AS TEXT), t._deleted_fg, CAST(0 AS INTEGER), CASE WHEN substr(t._valid_from, 11) = ' 00:00:00' THEN substr(t._valid_from, 1, 10) ELSE t._valid_from END, CASE WHEN substr(t._valid_to, 11) = ' 00:00:00' THEN substr(t._valid_to, 1, 10) ELSE t._valid_to END FROM "dwh_de_supplier_past" t
UNION ALL SELECT CAST('HR' AS TEXT), t."id", t."name", CAST(NULL AS TEXT), CAST(COALESCE((SELECT m0.new_id FROM "keybridge_mappings" m0 WHERE m0.old_id = CAST(t."id" AS text) AND m0.domain = 'supplier' AND m0.country = 'HR' AND m0.year = '' AND m0.role <> 'rekey'), 'HR:' || CAST(t."id" AS text)) AS TEXT), CAST('HR:' || CAST(t."id" AS text) AS TEXT), CAST(0 AS INTEGER), CAST(0 AS INTEGER), CASE WHEN substr(CAST('1900-01-01 00:00:00' AS TEXT), 11) = ' 00:00:00' THEN substr(CAST('1900-01-01 00:00:00' AS TEXT), 1, 10) ELSE CAST('1900-01-01 00:00:00' AS TEXT) END, CASE WHEN substr(COALESCE(l._replaced_on, CAST('9999-12-31 00:00:00' AS TEXT)), 11) = ' 00:00:00' THEN substr(COALESCE(l._replaced_on, CAST('9999-12-31 00:00:00' AS TEXT)), 1, 10) ELSE COALESCE(l._replaced_on, CAST('9999-12-31 00:00:00' AS TEXT)) END FROM "dwh_hr_supplier_legacy" t LEFT JOIN "dwh_hr_supplier_loaded" l ON l._replaced_on IS NOT NULL AND l."id" = t."id"
UNION ALL SELECT CAST('HR' AS TEXT), `id`, `name`, CAST(t."id_source" AS TEXT), CAST(t."id_source" AS TEXT), CAST('HR:' || CAST(t."id" AS text) AS TEXT), t._deleted_fg, CAST(0 AS INTEGER), CASE WHEN substr(t._valid_from, 11) = ' 00:00:00' THEN substr(t._valid_from, 1, 10) ELSE t._valid_from END, CASE WHEN substr(CAST('9999-12-31 00:00:00' AS TEXT), 11) = ' 00:00:00' THEN substr(CAST('9999-12-31 00:00:00' AS TEXT), 1, 10) ELSE CAST('9999-12-31 00:00:00' AS TEXT) END FROM "dwh_hr_supplier_loaded" t
UNION ALL SELECT CAST('HR' AS TEXT), CAST(CASE WHEN t.feed = 'supplier' THEN t.id END AS INTEGER), CAST(NULL AS TEXT), CAST(NULLIF(t.source_id, '') AS TEXT), CAST(COALESCE(NULLIF(t.source_id, ''), 'HR:' || CAST(CAST(CASE WHEN t.feed = 'supplier' THEN t.id END AS INTEGER) AS text)) AS TEXT), CAST('HR:' || CAST(CAST(CASE WHEN t.feed = 'supplier' THEN t.id END AS INTEGER) AS text) AS TEXT), CAST(0 AS INTEGER), CAST(CASE WHEN t.source_id = '' THEN 0 ELSE 1 END AS INTEGER), CASE WHEN substr(CAST('1900-01-01 00:00:00' AS TEXT), 11) = ' 00:00:00' THEN substr(CAST('1900-01-01 00:00:00' AS TEXT), 1, 10) ELSE CAST('1900-01-01 00:00:00' AS TEXT) END, CASE WHEN substr(CAST('9999-12-31 00:00:00' AS TEXT), 11) = ' 00:00:00' THEN substr(CAST('9999-12-31 00:00:00' AS TEXT), 1, 10) ELSE CAST('9999-12-31 00:00:00' AS TEXT) END FROM "keybridge_stand_ins" t WHERE t.feed = 'supplier' AND t.country = 'HR' AND (t.source_id <> '' OR NOT EXISTS (SELECT 1 FROM "dwh_hr_supplier_legacy" g WHERE g."id" = CAST('-1' AS INTEGER)))
UNION ALL SELECT CAST('HR' AS TEXT), `id`, `name`, CAST(t."id_source" AS TEXT), CAST(t."id_source" AS TEXT), CAST('HR:' || CAST(t."id" AS text) AS TEXT), t._deleted_fg, CAST(0 AS INTEGER), CASE WHEN substr(t._valid_from, 11) = ' 00:00:00' THEN substr(t._valid_from, 1, 10) ELSE t._valid_from END, CASE WHEN substr(t._valid_to, 11) = ' 00:00:00' THEN substr(t._valid_to, 1, 10) ELSE t._valid_to END FROM "dwh_hr_supplier_past" t;
CREATE VIEW "dwh_at_supplier" AS SELECT CAST('AT' AS TEXT) AS "country_code", `id` AS "id", `name` AS "name", CAST(NULL AS TEXT) AS "id_source", CAST(COALESCE((SELECT m0.new_id FROM "keybridge_mappings" m0 WHERE m0.old_id = CAST(t."id" AS text) AND m0.domain = 'supplier' AND m0.country = 'AT' AND m0.year = '' AND m0.role <> 'rekey'), 'AT:' || CAST(t."id" AS text)) AS TEXT) AS "id_global", CAST('AT:' || CAST(t."id" AS text) AS TEXT) AS "id_key", CAST(0 AS INTEGER) AS "_deleted_fg", CAST(0 AS INTEGER) AS "_inferred" FROM (SELECT CAST(NULLIF(trim(CAST(theirs."id" AS text), ' 	
 '), '') AS INTEGER) AS "id", theirs."name" AS "name" FROM "kreditor" theirs) t WHERE NOT EXISTS (SELECT 1 FROM "dwh_at_supplier_loaded" l WHERE l._replaced_on IS NOT NULL AND l."id" = t."id")
UNION ALL SELECT CAST('AT' AS TEXT), `id`, `name`, CAST(t."id_source" AS TEXT), CAST(t."id_source" AS TEXT), CAST('AT:' || CAST(t."id" AS text) AS TEXT), t._deleted_fg, CAST(0 AS INTEGER) FROM "dwh_at_supplier_loaded" t
UNION ALL SELECT CAST('AT' AS TEXT), CAST(CASE WHEN t.feed = 'supplier' THEN t.id END AS INTEGER), CAST(NULL AS TEXT), CAST(NULLIF(t.source_id, '') AS TEXT), CAST(COALESCE(NULLIF(t.source_id, ''), 'AT:' || CAST(CAST(CASE WHEN t.feed = 'supplier' THEN t.id END AS INTEGER) AS text)) AS TEXT), CAST('AT:' || CAST(CAST(CASE WHEN t.feed = 'supplier' THEN t.id END AS INTEGER) AS text) AS TEXT), CAST(0 AS INTEGER), CAST(CASE WHEN t.source_id = '' THEN 0 ELSE 1 END AS INTEGER) FROM "keybridge_stand_ins" t WHERE t.feed = 'supplier' AND t.country = 'AT' AND (t.source_id <> '' OR NOT EXISTS (SELECT 1 FROM (SELECT CAST(NULLIF(trim(CAST(theirs."id" AS text), ' 	
 '), '') AS INTEGER) AS "id", theirs."name" AS "name" FROM "kreditor" theirs) g WHERE g."id" = CAST('-1' AS INTEGER)));
CREATE VIEW "dwh_at_supplier_as_adopted" AS SELECT t._theirs_0 AS "id", t._theirs_1 AS "name" FROM (SELECT CAST(NULLIF(trim(CAST(theirs."id" AS text), ' 	
 '), '') AS INTEGER) AS "id", theirs."name" AS "name", theirs."id" AS _theirs_0, theirs."name" AS _theirs_1 FROM "kreditor" theirs) t WHERE NOT EXISTS (SELECT 1 FROM "dwh_at_supplier_loaded" l WHERE l._replaced_on IS NOT NULL AND l."id" = t."id")
UNION ALL SELECT t."id", CAST(CAST(t."name" AS text) AS TEXT) FROM "dwh_at_supplier_loaded" t
UNION ALL SELECT CAST(CASE WHEN t.feed = 'supplier' THEN t.id END AS INTEGER), CAST(CAST(CAST(NULL AS TEXT) AS text) AS TEXT) FROM "keybridge_stand_ins" t WHERE t.feed = 'supplier' AND t.country = 'AT' AND (t.source_id <> '' OR NOT EXISTS (SELECT 1 FROM (SELECT CAST(NULLIF(trim(CAST(theirs."id" AS text), ' 	
 '), '') AS INTEGER) AS "id", theirs."name" AS "name" FROM "kreditor" theirs) g WHERE g."id" = CAST('-1' AS INTEGER)));
CREATE VIEW "dwh_at_supplier_legacy" AS SELECT t."id" AS "id", t."name" AS "name" FROM (SELECT CAST(NULLIF(trim(CAST(theirs."id" AS text), ' 	
 '), '') AS INTEGER) AS "id", theirs."name" AS "name" FROM "kreditor" theirs) t;
CREATE INDEX "keybridge_by_0a045706ff6c8654" ON "keybridge_holds_supplier" (value, country, _source_key);
CREATE INDEX "dwh_at_by_dd441a592cc2d213" ON "dwh_at_supplier_loaded" ("id");
CREATE INDEX "dwh_at_by_211cf3ab1ae7edb9" ON "dwh_at_supplier_past" (_source_key);
CREATE INDEX "dwh_at_by_fa547662f6d0cdcf" ON "dwh_at_supplier_past" ("id");
CREATE INDEX "dwh_de_by_271157996032e445" ON "dwh_de_supplier_loaded" ("id");
CREATE INDEX "dwh_de_by_581da6f9aa42aa01" ON "dwh_de_supplier_past" (_source_key);
CREATE INDEX "dwh_de_by_19bdb78febb443dd" ON "dwh_de_supplier_past" ("id");
CREATE INDEX "dwh_hr_by_0965a14a621c490a" ON "dwh_hr_supplier_loaded" ("id");
CREATE INDEX "dwh_hr_by_c629c6f5d2475190" ON "dwh_hr_supplier_past" (_source_key);
CREATE INDEX "dwh_hr_by_c1de9fee0964eb49" ON "dwh_hr_supplier_past" ("id");
CREATE INDEX "keybridge_by_6665fcf4571f1407" ON "keybridge_journal_purchase" ("supplier");
CREATE INDEX "keybridge_by_6468362c12e836f9" ON "keybridge_journal_purchase" ("plant");
CREATE INDEX "keybridge_by_4c93ecf97fa39106" ON "keybridge_holds_purchase" (value, country, _source_key);
COMMIT;
