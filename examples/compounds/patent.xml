<?xml version="1.0" encoding="UTF-8"?>
<us-patent-application lang="EN">
<us-bibliographic-data-application>
<publication-reference><document-id><country>US</country><doc-number>00000000</doc-number><kind>A1</kind><date>20260305</date></document-id></publication-reference>
<invention-title>Benzamides for use with ibuprofen (an invented example)</invention-title>
</us-bibliographic-data-application>
<abstract><p>Substituted benzamides are described that prolong the action of ibuprofen and of acetylsalicylic acid (ASA). They are made in one step from acid chlorides and anilines.</p></abstract>
<description>
<heading>Example 1</heading>
<p>A solution of 4-chlorobenzoyl chloride in dichloromethane was added to 3-fluoro-4-methoxyaniline and triethylamine. After two hours the mixture was washed with hydrochloric acid and dried over magnesium sulfate. Crystallisation from ethanol gave 4-chloro-N-(3-fluoro-4-methoxyphenyl)benzamide as white needles.</p>
<heading>Example 2</heading>
<p>In the same way, with tetrahydrofuran (THF) as the solvent, N-(2-cyclopropylpyrimidin-5-yl)-4-(trifluoromethyl)benzamide was obtained. The THF was removed under reduced pressure, and the residue was washed with ethyl alcohol.</p>
</description>
<claims>
<claim num="1"><claim-text>1. The compound 4-chloro-N-(3-fluoro-4-methoxyphenyl)benzamide, or a salt of it.</claim-text></claim>
<claim num="2"><claim-text>2. A tablet that holds the compound of claim 1 together with ibuprofen or ASA.</claim-text></claim>
</claims>
</us-patent-application>
