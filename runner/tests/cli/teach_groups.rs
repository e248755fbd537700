//! The lists, loops and choices that `teach` writes by itself, and controls without ARIA.

use crate::rehearsal::Lesson;

/// A list of pets with so many on a page. Each has a button that saves its name.
fn pets(size: usize) -> Lesson {
    Lesson::on(&format!(
        "<ul id=list aria-label=Pets></ul><button id=next onclick='first += {size}; draw()'>Next</button><script>
        const pets = ['Rex', 'Tom', 'Ada', 'Bo', 'Cleo', 'Dino', 'Elsa', 'Fritz', 'Gus'];
        let first = 0;
        const draw = () => $('list').innerHTML = pets.slice(first, first + {size}).map((pet) =>
          `<li><b>${{pet}}</b> <button class=${{pet}} onclick=\"save('${{pet}}')\">Feed</button></li>`).join('');
        draw();
        </script>"
    ))
}

#[test]
fn the_same_step_on_several_records_is_a_list() {
    let lesson = pets(9);
    let ran = lesson.teach("Tom\nBo", |person| {
        person.click(".Tom").sees("Saved").click(".Bo");
    });
    ran.exits(0);
    lesson.replays(&[r#"pets_list=["Gus", "Rex", "Ada"]"#], "Gus\nRex\nAda");
}

#[test]
fn turning_pages_is_a_loop_until_the_record_shows() {
    let lesson = pets(3);
    let ran = lesson.teach("Cleo", |person| {
        person.click("#next").sees("Cleo").click(".Cleo").sees("Saved");
    });
    ran.exits(0);
    for pet in ["Tom", "Gus"] {
        lesson.replays(&[&format!("pets={pet}")], pet);
    }
}

#[test]
fn boxes_of_a_list_are_a_list_and_a_box_by_itself_is_yes_or_no() {
    let item = |name: &str| format!("<li><label><input type=checkbox name=on id={name} value={name}> {name}</label>");
    let lesson = Lesson::on(&format!(
        "<form onsubmit='return send(this)'><ul>{}</ul>
         <p><label><input type=checkbox id=gift name=gift> Gift</label><p><button id=go>Order</button></form>",
        ["Olives", "Basil", "Onions", "Corn"].map(item).concat()
    ));
    let ran = lesson.teach("on=Olives on=Corn gift=on", |person| {
        person.click("#Olives").click("#Corn").click("#gift").click("#go").sees("Saved");
    });
    ran.exits(0);
    lesson.replays(&[r#"choices=["Basil"]"#, "gift=no"], "on=Basil");
}

#[test]
fn a_place_is_an_input_and_a_sentence_is_no_label() {
    let lesson = Lesson::on(
        "<form onsubmit='return send(this)'><p>We have sent the code 17 to you.</p>
         <input name=f1><br><input name=f2><br><input name=f3><br><button id=go>Send</button></form>",
    );
    let ran = lesson.teach("f2=abc", |person| {
        person.click("[name=f2]").types("abc").click("#go").sees("Saved");
    });
    ran.exits(0);
    lesson.replays(&["position=3"], "f3=abc");
}

#[test]
fn a_slider_that_only_shows_its_number_is_filled() {
    let lesson = Lesson::on(
        "<p>Volume</p><div style='position: relative; width: 200px; height: 12px; background: grey'><span id=thumb tabindex=0
           style='position: absolute; left: 30%; width: 12px; height: 12px; background: black'></span></div><div id=shown>3</div>
         <button id=go onclick=\"save($('shown').textContent)\">Set</button><script>
         $('thumb').onkeydown = ({ key }) => {
           $('shown').textContent -= { ArrowLeft: 1, ArrowRight: -1 }[key] ?? 0;
           $('thumb').style.left = `${$('shown').textContent * 10}%`;
         };</script>",
    );
    let ran = lesson.teach("5", |person| {
        person.click("#thumb").press("ArrowRight").press("ArrowRight").click("#go").sees("Saved");
    });
    ran.exits(0);
    for number in ["1", "3"] {
        lesson.replays(&[&format!("thumb={number}")], number);
    }
}

#[test]
fn the_arrows_of_a_spin_button_that_takes_no_typing_are_a_fill() {
    let lesson = Lesson::on(
        "<label for=n>Seats</label> <span><input id=n role=spinbutton value=0
           onkeydown='event.preventDefault(); turn({ ArrowUp: 1, ArrowDown: -1 }[event.key] ?? 0)'
           onbeforeinput='event.preventDefault()'><a id=up tabindex=-1 aria-hidden=true onclick='turn(1)'>▲</a></span>
         <p><button id=go onclick=\"save($('n').value)\">Book</button>
         <script>const turn = (by) => $('n').value = Number($('n').value) + by</script>",
    );
    let ran = lesson.teach("1", |person| {
        person.click("#up").click("#go").sees("Saved");
    });
    ran.exits(0);
    lesson.replays(&["seats=4"], "4");
}

#[test]
fn a_field_is_copied_with_its_blanks() {
    let lesson = Lesson::on(
        "<label>From <input id=from value='a b '></label> <label>To <input id=to></label>
         <button id=go onclick=\"save(`[${$('to').value}]`)\">Send</button>",
    );
    let ran = lesson.teach("[a b ]", |person| {
        person.click("#from").edits("selectAll").edits("copy").click("#to").edits("paste").click("#go").sees("Saved");
    });
    ran.exits(0);
    assert!(lesson.skill().contains("value = \"{{copied}}\""), "{}", lesson.skill());
    lesson.replays(&[], "[a b ]");
}

#[test]
fn a_suggestion_is_chosen_by_what_was_typed() {
    let lesson = Lesson::on(
        "<label>Airport <input id=to></label><ul id=all style='position: absolute; background: white'></ul>
         <button id=go onclick=\"save($('to').value)\">Search</button><script>
         const airports = ['Oslo (OSL)', 'Bergen (BGO)', 'Bodø (BOO)'];
         const suggest = (found) => $('all').innerHTML = found.map((it) => `<li><div class=hint>${it}</div>`).join('');
         $('to').oninput = () => suggest(airports.filter((it) => it.includes($('to').value)));
         $('all').onclick = ({ target }) => { $('to').value = target.textContent; suggest([]) };</script>",
    );
    let ran = lesson.teach("Oslo (OSL)", |person| {
        person.click("#to").types("OSL").click(".hint").click("#go").sees("Saved");
    });
    ran.exits(0);
    lesson.replays(&["airport=BGO"], "Bergen (BGO)");
}

#[test]
fn a_button_that_takes_records_off_a_queue_is_no_loop() {
    let lesson = pets(3);
    lesson.edit_page(">Next<", ">Reject the first<");
    let ran = lesson.teach("Gus", |person| {
        person.click("#next").sees("Cleo").hover(".Cleo");
        person.click("#next").sees("Gus").click(".Gus").sees("Saved");
    });
    ran.exits(0);
    assert!(!lesson.skill().contains("until"), "{}", lesson.skill());
}

#[test]
fn one_link_after_another_is_no_list() {
    let lesson = Lesson::on(
        "<ul id=list></ul><button id=go onclick='save(query.at)'>Pin</button><script>
        $('list').innerHTML = (query.at ? ['Rex', 'Tom', 'Ada'] : ['Cats', 'Dogs', 'Fish'])
          .map((name) => `<li><a id=${name} href='?at=${name}'>${name}</a> <i>${name.length} of them</i>`).join('');
        </script>",
    );
    let ran = lesson.teach("Tom", |person| {
        person.click("#Dogs").sees("Tom").click("#Tom").until("query.at === 'Tom'");
        person.click("#go").sees("Saved");
    });
    ran.exits(0);
    assert!(!lesson.skill().contains("each ="), "{}", lesson.skill());
}
