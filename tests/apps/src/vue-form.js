import { createApp, reactive } from "vue";

const state = reactive({
  name: "Ann",
  code: "",
  notes: "",
  born: "",
  volume: "10",
  size: "S",
  gift: false,
  pay: "Card",
});
window.state = state;

createApp({
  setup: () => ({ state }),
  template: `<form>
    <label>Name <input v-model="state.name"></label>
    <label>Code <input :value="state.code" @input="state.code = $event.target.value.toUpperCase()"></label>
    <label>Fixed <input @input="$forceUpdate()" :value="'always'"></label>
    <label>Notes <textarea v-model.lazy="state.notes"></textarea></label>
    <label>Born <input type="date" v-model="state.born"></label>
    <label>Volume <input type="range" v-model="state.volume"></label>
    <label>Size <select v-model="state.size"><option>S</option><option>L</option></select></label>
    <label><input type="checkbox" v-model="state.gift"> Gift</label>
    <label><input type="checkbox" @click.prevent> Stuck</label>
    <label v-for="way in ['Card', 'Cash']"><input type="radio" :value="way" v-model="state.pay"> {{ way }}</label>
  </form>`,
}).mount("#root");
