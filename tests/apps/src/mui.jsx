import Autocomplete from "@mui/material/Autocomplete";
import Button from "@mui/material/Button";
import Dialog from "@mui/material/Dialog";
import DialogContent from "@mui/material/DialogContent";
import DialogTitle from "@mui/material/DialogTitle";
import FormControlLabel from "@mui/material/FormControlLabel";
import MenuItem from "@mui/material/MenuItem";
import Rating from "@mui/material/Rating";
import Slider from "@mui/material/Slider";
import Switch from "@mui/material/Switch";
import TextField from "@mui/material/TextField";
import { useState } from "react";
import { createRoot } from "react-dom/client";

const FLOORS = Array.from({ length: 80 }, (_, at) => `Floor ${at + 1}`);
const CITIES = ["Lyon", "Lyons", "Oslo", "Rome"];
window.state = {};
const keep = (name) => (event, value) => {
  window.state[name] = value === undefined || value?.props ? event.target.value : value;
};

function Choice({ label, options, multiple }) {
  const slotProps = { select: { multiple } };
  return (
    <TextField
      select
      fullWidth
      {...{ label, slotProps }}
      defaultValue={multiple ? [options[0]] : ""}
      onChange={keep(label)}
    >
      {options.map((option) => (
        <MenuItem key={option} value={option}>
          {option}
        </MenuItem>
      ))}
    </TextField>
  );
}

function Completing({ label, multiple }) {
  const field = (props) => <TextField {...props} label={label} />;
  return <Autocomplete options={CITIES} multiple={multiple} onChange={keep(label)} renderInput={field} />;
}

function App() {
  const [isOpen, setOpen] = useState(false);
  return (
    <main style={{ margin: 100 }}>
      <Choice label="Fruit" options={["Apple", "Pear", "Plum"]} />
      <Choice label="Toppings" options={["Ham", "Egg", "Corn"]} multiple />
      <Completing label="City" />
      <Completing label="Stops" multiple />
      <FormControlLabel label="Alerts" control={<Switch onChange={keep("Alerts")} />} />
      <Slider aria-label="Volume" defaultValue={10} onChange={keep("Volume")} />
      <Rating onChange={keep("Stars")} />
      <TextField label="Search" />
      <Button onClick={() => setOpen(true)}>Edit</Button>
      <Dialog open={isOpen} onClose={() => setOpen(false)}>
        <DialogTitle>Address</DialogTitle>
        <DialogContent>
          <TextField label="Street" onChange={keep("Street")} />
          <Choice label="Floor" options={FLOORS} />
          <Button onClick={() => setOpen(false)}>Done</Button>
        </DialogContent>
      </Dialog>
    </main>
  );
}

createRoot(document.getElementById("root")).render(<App />);
