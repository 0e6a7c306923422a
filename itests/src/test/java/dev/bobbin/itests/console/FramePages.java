package dev.bobbin.itests.console;

import static dev.bobbin.itests.rig.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.itests.rig.Json;
import java.net.http.HttpRequest.BodyPublishers;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

/** What all pages have: addresses, updates, actions and signing in. */
class FramePages extends AtConsole {
    @Test
    void theAddressKeepsWhatWasChosenAndMayBeMalformed() {
        browser.open("/#/apps?offset=x&status=nonsense");
        browser.type("input[type=search]", "a&b=?#%/");
        browser.push("Queues");
        browser.awaitIn("h1", "Queues");
        browser.back();
        browser.reload();
        browser.awaitIn("h1", "Applications");
        assertThat(browser.script("return document.querySelector('input[type=search]').value"))
                .isEqualTo("a&b=?#%/");

        for (String address : List.of("/apps/%E0%A4%A", "/constructor", "/nodes/a/b", "/nodes/.")) {
            browser.open("/#" + address);
            browser.awaitIn("h1", "No such page");
            browser.push("Queues");
            browser.awaitIn("h1", "Queues");
        }
    }

    @Test
    void anExpiredTokenSignsOutAndThePageGoesOn() throws Exception {
        browser.open("/#/queues");
        browser.type("#sign", Keys.ENTER);
        browser.press("wrong", Keys.ENTER);
        browser.awaitIn("dialog", "That token is wrong, or has expired.");
        browser.push("Cancel");
        browser.signIn(admin.tokenOf("alice"), "alice");

        String brief = Json.parse(admin.send("POST", "tokens/alice?seconds=1", BodyPublishers.noBody())
                        .body())
                .get("token")
                .asText();
        browser.script("sessionStorage.setItem('bobbin.token', '" + brief + "')");
        browser.awaitIn("#notices", "Your token has expired");
        browser.awaitIn("main", "default");
        assertThat(browser.textOf("header")).contains("Sign in").doesNotContain("alice");
        assertThat(browser.text()).doesNotContain("Authorization");
        browser.inspect("expired");
        browser.script("document.querySelector('main h1').id = 'before'");
        signIn();
        browser.awaitGone("Your token has expired");
        assertThat(browser.textOf("#before"))
                .as("The page that was there, with what was typed")
                .isEqualTo("Queues");
    }

    @Test
    void anUpdateKeepsTheSelectionTheFocusAndEachRowsOwnButton() {
        browser.open("/#/nowhere");
        assertThat(browser.script("""
                return import('/console/dom.js').then(({h, region, table}) => {
                  const clicked = [];
                  const list = region((names, round, log) => [
                    h('pre', {style: {height: '2rem'}}, log),
                    table(names, {Name: name => name, Round: () => round, Act: name => h('button', {onclick: () => clicked.push(name + round)}, 'Go')}),
                  ]);
                  document.querySelector('main').append(list);
                  list.show(['b', 'c'], 1, 'line\\n'.repeat(50));
                  const [log, button] = [list.querySelector('pre'), list.querySelector('button')];
                  button.focus();
                  log.scrollTop = 100;
                  getSelection().setBaseAndExtent(log.firstChild, 0, log.firstChild, 3);
                  list.show(['a', 'b'], 2, 'line\\n'.repeat(60));
                  document.activeElement.click();
                  return [clicked, getSelection(), log.scrollTop, log.textContent.length, list.querySelector('tbody').textContent].join(' ');
                })""")).isEqualTo("b2 lin 100 300 a2Gob2Go");
    }

    @Test
    void anActionHappensOnceAndAKeyPressedTwiceAgreesToNothing() {
        browser.open("/#/nowhere");
        browser.script("""
                return Promise.all([import('/console/dom.js'), import('/console/actions.js')]).then(([{h}, {action, ask}]) => {
                  window.done = [];
                  document.querySelector('main').append(
                    h('button', {onclick: action(async () => void done.push('quick'))}, 'Quick'),
                    h('button', {onclick: action(() => new Promise(() => done.push('slow')))}, 'Slow'),
                    h('button', {onclick: action(async () => `Agreed: ${await ask('Sure?', 'Yes')}`)}, 'Ask'),
                    h('div', {style: {height: '300vh'}}));
                })""");
        browser.doubleClick("Quick");
        browser.push("Slow");
        browser.push("Slow");
        assertThat(browser.script("return done.join()")).isEqualTo("quick,slow");

        browser.push("Ask");
        browser.press(Keys.ENTER, Keys.ENTER);
        browser.push("Cancel");
        browser.awaitIn("#outcome", "Agreed: false");
        browser.push("Ask");
        browser.push("Yes");
        browser.awaitIn("#outcome", "Agreed: true");
        await("the outcome in view").until(() -> browser.script("""
                const {top, bottom} = document.querySelector('#outcome').getBoundingClientRect();
                return top > 0 && bottom < innerHeight""").equals(true));
    }

    @Test
    void labelsOfAChartNeverCoverEachOther() {
        browser.open("/#/nowhere");
        assertThat(browser.script("""
                return import('/console/chart.js').then(({placeLabels}) =>
                  placeLabels([10, 200, 201, 202, 203, 390].map(x => ({x, width: 80})), 400)
                    .map(({x, left, row}) => `${x}@${left},${row}`).join(' '))""")).isEqualTo("390@310,0 203@203,0 202@202,1 201@201,2 10@10,0");
    }
}
