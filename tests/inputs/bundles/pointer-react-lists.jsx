import { DndContext, closestCenter, closestCorners, useDroppable } from "@dnd-kit/core";
import { SortableContext, horizontalListSortingStrategy, rectSortingStrategy, useSortable, verticalListSortingStrategy } from "@dnd-kit/sortable";
import { CSS } from "@dnd-kit/utilities";
import { DragDropContext, Draggable, Droppable } from "@hello-pangea/dnd";
import { useState } from "react";
import { ListBox, ListBoxItem, useDragAndDrop } from "react-aria-components";
import { createRoot } from "react-dom/client";

const listOf = (lists, name) => (name in lists ? name : Object.keys(lists).find(id => lists[id].includes(name)));

function KitItem({ name }) {
  const { attributes, listeners, setNodeRef, transform, transition } = useSortable({ id: name });
  const style = { transform: CSS.Translate.toString(transform), transition };
  return <div ref={setNodeRef} className="item" data-name={name} style={style} {...attributes} {...listeners}>{name}</div>;
}

function KitList({ id, names }) {
  const { setNodeRef } = useDroppable({ id, disabled: names.length > 0 });
  const strategy = { sideways: horizontalListSortingStrategy, grid: rectSortingStrategy }[layout] ?? verticalListSortingStrategy;
  return (
    <SortableContext items={names} strategy={strategy}>
      <div ref={setNodeRef} id={id} className="list">{names.map(name => <KitItem key={name} name={name} />)}</div>
    </SortableContext>
  );
}

function Kit({ lists, move }) {
  function moveOver({ active, over }) {
    const to = listOf(lists, over.id);
    move(active.id, to, Math.max(lists[to].indexOf(over.id), 0));
  }
  const onDragOver = event => event.over && listOf(lists, event.over.id) !== listOf(lists, event.active.id) && moveOver(event);
  return (
    <DndContext collisionDetection={layout === "board" ? closestCorners : closestCenter} onDragOver={onDragOver} onDragEnd={event => event.over && moveOver(event)}>
      {Object.entries(lists).map(([id, names]) => <KitList key={id} id={id} names={names} />)}
    </DndContext>
  );
}

function Pangea({ lists, move }) {
  const item = (name, index) => (
    <Draggable key={name} draggableId={name} index={index}>
      {given => <div ref={given.innerRef} className="item" data-name={name} {...given.draggableProps} {...given.dragHandleProps}>{name}</div>}
    </Draggable>
  );
  return (
    <DragDropContext onDragEnd={({ draggableId, destination }) => destination && move(draggableId, destination.droppableId, destination.index)}>
      {Object.entries(lists).map(([id, names]) => (
        <Droppable key={id} droppableId={id} direction={layout === "sideways" ? "horizontal" : "vertical"}>
          {given => <div ref={given.innerRef} id={id} className="list" {...given.droppableProps}>{names.map(item)}{given.placeholder}</div>}
        </Droppable>
      ))}
    </DragDropContext>
  );
}

function AriaList({ id, names, move }) {
  function place(name, { key, dropPosition }) {
    const index = names.filter(each => each !== name).indexOf(key);
    if (index >= 0) move(name, id, dropPosition === "after" ? index + 1 : index);
  }
  const { dragAndDropHooks } = useDragAndDrop({
    getItems: keys => [...keys].map(key => ({ "text/plain": key })),
    onReorder: ({ keys, target }) => place([...keys][0], target),
    onInsert: async ({ items, target }) => place(await items[0].getText("text/plain"), target),
    onRootDrop: async ({ items }) => move(await items[0].getText("text/plain"), id, names.length),
  });
  const flow = { sideways: { orientation: "horizontal" }, grid: { layout: "grid" } }[layout];
  return (
    <ListBox id={id} aria-label={id} className="list" dragAndDropHooks={dragAndDropHooks} {...flow}>
      {names.map(name => <ListBoxItem key={name} id={name} className="item" data-name={name}>{name}</ListBoxItem>)}
    </ListBox>
  );
}

function Aria({ lists, move }) {
  return Object.entries(lists).map(([id, names]) => <AriaList key={id} id={id} names={names} move={move} />);
}

function App() {
  const [lists, setLists] = useState(LISTS);
  function move(name, to, index) {
    const next = Object.fromEntries(Object.entries(lists).map(([id, names]) => [id, names.filter(each => each !== name)]));
    next[to].splice(index, 0, name);
    setLists(next);
    if (window.refuses) fetch("/slow?ms=200").then(() => setLists(LISTS));
  }
  window.held = id => lists[id];
  window.ready = true;
  const Library = { kit: Kit, pangea: Pangea, aria: Aria }[library];
  return <Library lists={lists} move={move} />;
}

createRoot(document.getElementById("app")).render(<App />);
